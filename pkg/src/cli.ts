#!/usr/bin/env node
import { WrongCall } from "./cli/call.js";
import { main } from "./cli/main.js";
import { LinkError } from "./link/error.js";
import { inert } from "./print/text.js";

// A reader such as `head` may stop early, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  const isExpected = error instanceof WrongCall || error instanceof LinkError;
  console.error(isExpected ? `rehearse: ${inert(error.message)}` : error);
  process.exitCode = 2;
}
