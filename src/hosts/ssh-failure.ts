/** One sentence with the cause and the fix, from what ssh or the far shell printed. */
import type { Host } from '../config/hosts.ts';
import { Problem } from '../model/problem.ts';
import { cleanLine } from '../terminal/clean.ts';

/** Waiting will not help, and trying often could get this machine banned. */
export class NeedsPerson extends Problem {
  constructor(message: string) {
    super('unreachable', message);
  }
}

export function sshFailure(
  { name, target, command }: Host,
  exitCode: number | null,
  printed: string,
): Problem {
  const lasting: [RegExp, string][] = [
    [
      /IDENTIFICATION HAS CHANGED|host key .* has changed|REVOKED HOST KEY/i,
      `its host key has changed; find out why, then follow what \`ssh ${target}\` says`,
    ],
    [
      /Host key verification failed/,
      `its host key is not known yet; run \`ssh ${target}\` once to check and accept it`,
    ],
    [
      /Permission denied \([^)]*(password|keyboard-interactive)/,
      `it took no key and would ask for a password, which Reeve never prompts for; run \`ssh-copy-id ${target}\`, or \`ssh-add\` if your key has a passphrase`,
    ],
    [
      /Permission denied \(|Too many authentication failures/,
      `it refused your key; run \`ssh-add\`, or fix what keeps \`ssh ${target}\` from logging in without a prompt`,
    ],
    [/Unknown command 'relay'|Node .* is too old/, 'its Reeve or its Node is too old; upgrade it there'],
  ];
  const [, cause] = lasting.find(([sign]) => sign.test(printed)) ?? [];
  if (cause) return new NeedsPerson(`Cannot reach ${name}: ${cause}.`);

  const lastLine = cleanLine(printed.trim().split('\n').at(-1) ?? '')
    .replace(/^ssh: |\.$/g, '')
    .slice(0, 200);
  const said = lastLine ? ` (${lastLine})` : '';
  if (exitCode === 126 || exitCode === 127) {
    return new NeedsPerson(
      `Cannot reach ${name}: \`${command}\` does not run there${said}; install Reeve there, or add the host again with --command and the whole paths of node and reeve.`,
    );
  }
  if (/Could not resolve hostname/.test(printed))
    return new Problem(
      'unreachable',
      `Cannot reach ${name}: no machine is known as ${target}; check the spelling, the network and ~/.ssh/config.`,
    );
  if (exitCode === 255 || exitCode === null)
    return new Problem(
      'unreachable',
      `Cannot reach ${name}${said}; check that it is up and that \`ssh ${target}\` works.`,
    );
  return new NeedsPerson(
    `Cannot reach ${name}: \`${command}\` ended without answering${said}; check that it runs Reeve there, or add the host again with --command.`,
  );
}
