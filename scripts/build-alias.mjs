// The full module adds 180 KB of tables for East Asian encodings, and src/text/decode.ts reads only Unicode.
export const alias = { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" };
