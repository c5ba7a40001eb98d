import { plural } from '../../../model/format.ts';
import { type Cover, describeCover, type GrantSuggestion } from '../../../model/grant.ts';
import { qualified } from '../../../model/host.ts';
import { commandLineOf } from '../../../system/command-line.ts';
import { revealLine } from '../../../terminal/clean.ts';
import { chosenHost, directoryThere, withSupervisor } from '../../core/machine.ts';
import type { Printout } from '../../core/output.ts';

const NOTHING =
  'Nothing to suggest. A suggestion needs something that you have approved twice and never denied, and that no grant covers.';

export function suggest({ repo }: { repo?: string }): Promise<Printout> {
  return withSupervisor(async (source) => {
    const found = await source.call('grant/suggest', { repo: repo && directoryThere(repo) });
    const suggestions = found.map((each) => ({
      ...each,
      host: chosenHost(),
      command: commandThatAdds(each),
    }));
    const paragraphs = suggestions.map(({ cover, repo, saved, host, command }) =>
      [
        `Would have saved ${plural(saved, 'request')} in ${qualified(host, repo)}: ${describeCover(cover)}`,
        `  ${command}`,
      ]
        .map(revealLine)
        .join('\n'),
    );
    return { json: suggestions, text: paragraphs.join('\n\n') || NOTHING };
  });
}

function commandThatAdds({ cover, repo }: GrantSuggestion): string {
  const host = chosenHost();
  const where = [...(host ? ['--host', host] : []), '--repo', repo];
  return commandLineOf(['reeve', 'grant', 'add', ...flagsOf(cover), ...where, '--always']);
}

function flagsOf(cover: Cover): string[] {
  switch (cover.type) {
    case 'command':
      return ['--command', cover.command];
    case 'prefix':
      return ['--command', cover.command, '--prefix'];
    case 'edit':
      return ['--edit', cover.glob];
    case 'tool':
      return ['--tool', cover.tool];
    case 'domain':
      return ['--domain', cover.domain];
    case 'answer':
    case 'pick':
      throw new Error('No answer is ever suggested.');
  }
}
