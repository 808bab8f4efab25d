export default {
  testEnvironment: "<rootDir>/test/support/environment.mjs",
  // nock keeps state on Node's own modules, which outlive a test file.
  testEnvironmentOptions: { globalsCleanup: "off" },
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  // `npm run test:system` runs those that need the packaged bundles, MinIO or Chromium, and `test:stress` the long ones.
  testPathIgnorePatterns: ["<rootDir>/test/system/", "<rootDir>/test/stress/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { parser: { syntax: "typescript" }, target: "es2023" } }] },
  setupFiles: ["<rootDir>/test/support/offline.ts"],
  setupFilesAfterEnv: ["<rootDir>/test/support/after-each-file.ts"],
  // The default leaves one core idle, which on two cores is half of them.
  maxWorkers: "100%",
  // V8 stops optimising regular expressions in a process that has compiled many, and no test file's code is ever freed.
  workerIdleMemoryLimit: "300MB",
  testSequencer: "<rootDir>/test/support/sequencer.mjs",
  testTimeout: 60_000,
};
