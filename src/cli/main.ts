/** The entry of the bundle. The dashboard and `reeve status` do not wait for the rest of the command line to load. */
import { print, reportFailure } from './output.ts';

const args = process.argv.slice(2);
const asJson = args.includes('--json');
const isPlainStatus =
  args[0] === 'status' && args.slice(1).every((arg) => arg === '--tmux' || arg === '--json');

// A reader that has seen enough, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
});

try {
  if (args.length === 0) await (await import('./open-dashboard.ts')).openDashboard();
  else if (isPlainStatus)
    print(await (await import('./status.ts')).status({ tmux: args.includes('--tmux') }), asJson);
  else await (await import('./program.ts')).runProgram(args);
} catch (error) {
  reportFailure(error, asJson);
}
