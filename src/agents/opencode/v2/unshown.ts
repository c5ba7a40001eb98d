/** What OpenCode 2 has and Reeve does not show, or not in a form of its own, each with the reason. A test holds this to the pinned version. */
export const UNSHOWN = {
  tools: {
    'It is shown as a tool call, in the words of tool-words.ts if that has any.': [
      ...['read', 'glob', 'grep', 'skill', 'webfetch', 'websearch'],
      ...['models', 'worktree_list', 'list_mcp_resources', 'read_mcp_resource'].map(
        (name) => `opencode_${name}`,
      ),
    ],
  },
  events: {
    'An event that Reeve reads says the same.': [
      ...['session.status', 'session.idle', 'session.step.streamed', 'session.compaction.delta'],
      ...['session.tool.input.delta', 'session.tool.input.ended'],
    ],
    'A command is shown from its call, and what it leaves running from the table of processes.': [
      ...['shell.created', 'shell.exited', 'shell.deleted'],
    ],
    'It tells the model of work that is shown, or of a skill that a shown message or call has named.': [
      ...['session.synthetic', 'session.skill.activated'],
    ],
    'It follows a call that Reeve itself has made.': [
      ...['session.agent.selected', 'session.model.selected', 'session.moved', 'session.renamed'],
      ...['session.deleted', 'session.forked', 'session.inbox.cancelled', 'session.instructions.updated'],
    ],
    "It follows what a person does in OpenCode's own interface, which no tool can do.": [
      ...['session.metadata.updated', 'session.permissions', 'session.viewed', 'session.archived'],
      ...[
        'session.unarchived',
        'session.inbox.delivery.changed',
        'session.shell.started',
        'session.shell.ended',
      ],
      ...['session.revert.staged', 'session.revert.cleared', 'session.revert.committed'],
      ...['pty.created', 'pty.updated', 'pty.exited', 'pty.deleted'],
      ...['persistent-pty.added', 'persistent-pty.removed', 'persistent-pty.updated'],
    ],
    "It drives OpenCode's own interface.": [
      ...['tui.prompt.append', 'tui.command.execute', 'tui.toast.show', 'tui.session.select'],
    ],
    'It refreshes one of the lists that OpenCode keeps, and is no work of a session.': [
      ...['models-dev.refreshed', 'credential.updated', 'credential.switched', 'integration.updated'],
      ...['provider.updated', 'model.updated', 'agent.updated', 'command.updated', 'config.updated'],
      ...['skill.updated', 'reference.updated', 'project.updated', 'websearch.updated'],
      ...['worktree.updated', 'worktree.resolved', 'filesystem.changed', 'vcs.branch.updated'],
      ...['mcp.resources.changed', 'installation.updated', 'installation.update-available'],
    ],
    'A directory is unloaded only at rest, and the next call loads it again.': ['location.shutdown'],
    'Artifacts are turned off.': ['artifact.updated'],
  },
} satisfies Record<string, Record<string, string[]>>;
