/** The entry of a small bundle for `reeve status`, which tmux runs every few seconds. */
import { print, runCommand } from './output.ts';
import { status } from './status.ts';

runCommand(async (args) => print(await status({ tmux: args.includes('--tmux') }), args.includes('--json')));
