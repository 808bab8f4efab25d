import * as z from "zod";
import { storedObject } from "./stored-object.ts";

/** The names of a repository's packages, by the language whose manifest gave them, or under "settings". */
export const packageListsSchema = z.record(
  z.string(),
  storedObject({ names: z.array(z.string()), readAt: z.string() }),
);

export type PackageLists = z.infer<typeof packageListsSchema>;
