/** Cline runs several commands in one call, and gives a result for each. */
import { z } from 'zod';
import type { Dialect } from '../dialect.ts';

const Commands = z
  .looseObject({ commands: z.array(z.string()).min(1) })
  .transform(({ commands, ...input }) => ({ ...input, command: commands.join('\n') }));
const Results = z.array(z.object({ result: z.string().nullish(), error: z.string().nullish() })).min(1);

export const CLINE_DIALECT: Dialect = {
  agentName: /^cline$/,
  call({ rawInput, rawOutput }) {
    const input = Commands.safeParse(rawInput).data ?? rawInput;
    const results = Results.safeParse(rawOutput).data;
    if (!results) return { rawInput: input };
    const text = results.flatMap(({ result, error }) => result || error || []).join('\n');
    const [code] = results.flatMap(({ error }) => /exited with code (\d+)/.exec(error ?? '')?.[1] ?? []);
    return {
      rawInput: input,
      rawOutput: { exitCode: code ? Number(code) : results.some(({ error }) => error) ? null : 0 },
      content: [{ type: 'content', content: { type: 'text', text } }],
    };
  },
};
