// Runs the built `reeve` again and again in one process, for `warm-commands.ts`.
// A run ends as a process does: when nothing is left to do.
const [launcher, bundle] = process.argv.slice(2);
let program;

process.on('disconnect', () => process.exit());
process.on('message', ({ args, env, cwd }) => {
  const printed = { stdout: '', stderr: '' };
  for (const name of Object.keys(printed)) {
    process[name].removeAllListeners('error');
    process[name].write = (text) => {
      printed[name] += text;
      return true;
    };
  }
  become(env, cwd);
  process.argv = [process.execPath, launcher, ...args];
  process.channel.unref();
  process.once('beforeExit', () => {
    process.channel.ref();
    process.send({ ...printed, exitCode: process.exitCode ?? 0 });
    process.exitCode = undefined;
    become({}, '/');
  });
  // Loading it is the first run.
  if (program) program.main();
  else program = require(bundle);
});

function become(env, cwd) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
}
