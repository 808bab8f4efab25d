/**
 * Raise this whenever some text would give other facts. Stored facts carry it, and those of a lower version are made
 * again from the issues' text.
 */
export const ANALYSIS_VERSION = 4;

/** The version of stored facts that carry none. */
export const FIRST_ANALYSIS_VERSION = 1;
