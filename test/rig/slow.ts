/** Importing this, however indirectly, leaves a test file out of `npm run test:fast`. */
if (process.env.REEVE_FAST_TESTS) {
  throw new Error(
    'This needs a real agent or another slow rig, which `npm run test:fast` does not have. Import the rig at the top of the file, and run it with `npm test`.',
  );
}
