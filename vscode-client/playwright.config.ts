import { defineConfig } from "@playwright/test";

// The limits are for a busy two-core machine. Nothing waits for a fixed time.
export default defineConfig({
  testDir: "e2e",
  workers: 1,
  forbidOnly: true,
  retries: 1, // the whole story, in a fresh editor; the report then calls it flaky
  reporter: "list",
  reportSlowTests: null,
  timeout: 300_000,
  expect: { timeout: 90_000 },
});
