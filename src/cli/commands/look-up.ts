import type { Facts } from "../../model/facts.ts";
import { lookUp } from "../../triage/match/look-up.ts";
import { findRepository, openDatabase, type StoreOption } from "../context.ts";

/** The look-up behind `inquest analyze --repo`. */
export async function openLookUp(
  name: string,
  options: StoreOption,
): Promise<(facts: Facts, text: string) => ReturnType<typeof lookUp>> {
  const { entry, catalog } = await findRepository(await openDatabase(options, "read"), name);
  let sequence = 0;
  return (facts, text) => lookUp(catalog, entry, { facts, text, sequence: ++sequence });
}
