/**
 * The scripts around a confined command. They take it as `SHELL LINE`, and hand it on in variables, so that it
 * is never quoted and never read by a shell outside the sandbox.
 */

import { quoted } from '../system/command-line.ts';
import { type Environment, findExecutable } from '../system/environment.ts';
import type { Placeholders } from './placeholders.ts';

/** A project may be on the PATH, and what a command writes there must not run outside. */
export const SYSTEM_PATH = '/usr/bin:/bin';

const HAND_ON = `export REEVE_SHELL="$1" REEVE_LINE="$2" REEVE_PATH="$PATH"; PATH=${SYSTEM_PATH}:$PATH`;

/** The runtime starts the two listeners that lead to its proxy, and does not wait for them. */
const UNTIL_PROXY_LISTENS = `listening() {
  count=0
  for table in /proc/net/sockstat /proc/net/sockstat6; do
    [ -r $table ] && while read -r kind _ used _; do case $kind in TCP*) count=$((count + used)) ;; esac; done <$table
  done
  [ $count -ge 2 ]
}
tries=0; until listening || [ $((tries += 1)) -gt 300 ]; do sleep 0.003; done`;

/** Every process of a sandbox ends with its first, so that stays for as long as there is another. */
const OUTLAST_LEFTOVERS = `if [ -n "$REEVE_OUTPUT" ] && kill -0 -1 2>/dev/null; then
  echo "status $status"
  while kill -0 -1 2>/dev/null; do sleep 1; done
fi`;

/** Only bash gives a background job its interrupt signal back. With `-p`, it reads no file of the person's. */
export function commandFor(script: string): string[] {
  const bash = findExecutable('bash', { PATH: `${SYSTEM_PATH}:${process.env.PATH}` }) ?? 'bash';
  return [bash, '--norc', '-p', '-c', script, 'sandbox'];
}

/** What runs first inside the sandbox. */
export function insideScript(variables: Environment, hasProxy: boolean): string {
  const isLinux = process.platform === 'linux';
  return `${isLinux && hasProxy ? UNTIL_PROXY_LISTENS : ''}
(
  [ -z "$REEVE_OUTPUT" ] || exec >"$REEVE_OUTPUT" 2>&1
  set -- "$REEVE_SHELL" -c "$REEVE_LINE"
  export PATH="$REEVE_PATH" ${assignments(variables)}
  unset REEVE_SHELL REEVE_LINE REEVE_PATH REEVE_OUTPUT
  exec "$@"
)
status=$?
${isLinux ? OUTLAST_LEFTOVERS : ''}
exit $status`;
}

/** Runs the command. What that leaves running ends with it. */
export function plainScript(confined: string, { around, sweep }: Placeholders): string {
  return `${HAND_ON}
${sweeping(around(confined), sweep)}
exit $status`;
}

/**
 * Ends when the command does, and leaves the sandbox to what that has left running. The caller waits until the
 * output is closed, so the sandbox's own processes must not hold it: the command opens the pipe by its name.
 */
export function lastingScript(confined: string, placeholders: Placeholders, pipe: string): string {
  if (process.platform !== 'linux') return plainScript(confined, placeholders);
  return `${HAND_ON}
export REEVE_OUTPUT=${quoted(pipe)}
mkfifo -m 600 "$REEVE_OUTPUT" || exit
cat "$REEVE_OUTPUT" &
exec 4>"$REEVE_OUTPUT"
{
  exec 2>&1 4>&-
  (
    trap - INT QUIT
    ${sweeping(placeholders.around(confined), placeholders.sweep)}
    echo "status $status"
  ) &
} | {
  while read -r said; do
    case $said in "status "*) exit "\${said#* }" ;; *) printf '%s\\n' "$said" >&2 ;; esac
  done
  exit 1
}
status=$?
exec 4>&-
rm -f "$REEVE_OUTPUT"
wait
exit $status`;
}

/** Runs the command with the person's rights, and with no placeholder in its way that can be spared. */
export function unconfinedScript({ sweep }: Placeholders, variables: Environment): string {
  return `(PATH=${SYSTEM_PATH}:$PATH; ${sweep}); export ${assignments(variables)}; exec "$1" -c "$2"`;
}

function assignments(variables: Environment): string {
  return quoted(...Object.entries(variables).map(([name, value]) => `${name}=${value}`));
}

/** After a signal the lock is gone a moment before the command is, which must not find its paths free. */
function sweeping(line: string, sweep: string): string {
  return `trap 'sleep 0.2' TERM; trap : PIPE; ${line}; status=$?; ${sweep}`;
}
