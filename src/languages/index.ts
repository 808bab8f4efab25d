import type { Crash } from "../model/facts.ts";
import { go } from "./go/index.ts";
import { ownCode } from "./go/own-code.ts";
import type { Language as Base } from "./language.ts";
import type { OwnCode } from "./own-code.ts";

type Language = Base & OwnCode;

export const LANGUAGES: readonly [Language, ...Language[]] = [{ ...go, ...ownCode }];

/** A later release may have stored a language that this one lacks. Its frames are then read as the first language's. */
export function languageOf({ language }: Pick<Crash, "language">): Language {
  return LANGUAGES.find(({ name }) => name === language) ?? LANGUAGES[0];
}
