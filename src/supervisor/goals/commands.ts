/** Refuses a check whose command could never run. */
import { execa } from 'execa';
import { refuse } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { firstProgram, parses } from '../../system/shell-syntax.ts';
import { shellIn } from '../runtime/run-command.ts';

/** A worktree's set-up may yet install the programs, so until it is done they are not looked for. */
export async function checkCommands(commands: string[], session: Session, env: Environment): Promise<void> {
  const { cwd, worktree } = session;
  const options = { cwd, env, extendEnv: false, reject: false, stdin: 'ignore' } as const;
  for (const command of commands) {
    if (!parses(command))
      refuse('check', `\`${command}\` does not parse as a shell command. Check its quotes.`);
    const program = firstProgram(command);
    if (!program || worktree?.setup === 'due' || worktree?.removed) continue;
    const { failed } = await execa(shellIn(env), ['-c', 'command -v -- "$0"', program], options);
    if (failed)
      refuse(
        'check',
        `there is no command \`${program}\` that can be run in ${cwd}. Check its name. If the session's PATH lacks it, \`reeve resume ${session.id} --env\` gives it this shell's.`,
      );
  }
}
