/** What OpenCode has and Reeve does not show, or not in a form of its own, each with the reason. A test holds this to the pinned version. */
export const UNSHOWN = {
  tools: {
    'It is shown as a tool call, in the words of tool-words.ts if that has any.': [
      ...['read', 'glob', 'grep', 'lsp', 'skill', 'webfetch', 'websearch', 'execute', 'invalid'],
    ],
  },
  parts: {
    "It marks a call of the model, and that call's message has the tokens.": ['step-start', 'step-finish'],
    "It serves OpenCode's own undo. Each edit is shown with its diff.": ['snapshot', 'patch'],
    'It is part of a prompt, and the sub-agent that it leads to is shown.': ['subtask', 'agent'],
    "A retry is shown from the session's status.": ['retry'],
  },
  errors: {
    'Reeve states a schema in the prompt, and asks OpenCode to enforce none.': ['StructuredOutputError'],
  },
  events: {
    'A message, a part or a status that Reeve reads says the same.': [
      ...['session.updated', 'session.idle', 'session.compacted', 'session.diff', 'command.executed'],
      ...['file.edited', 'todo.updated'],
    ],
    'Only Reeve removes anything on its server, and only what the model has not read.': [
      ...['session.deleted', 'message.removed', 'message.part.removed'],
    ],
    'It comes only from the newer API for sessions, which Reeve does not call.': [
      ...['agent.switched', 'model.switched', 'moved', 'prompted', 'prompt.admitted', 'context.updated'],
      ...[
        'synthetic',
        'shell.started',
        'shell.ended',
        'step.started',
        'step.ended',
        'step.failed',
        'retried',
      ],
      ...[
        'text.started',
        'text.delta',
        'text.ended',
        'reasoning.started',
        'reasoning.delta',
        'reasoning.ended',
      ],
      ...['tool.input.started', 'tool.input.delta', 'tool.input.ended'],
      ...['tool.called', 'tool.progress', 'tool.success', 'tool.failed'],
      ...['compaction.started', 'compaction.delta', 'compaction.ended'],
      ...['revert.staged', 'revert.cleared', 'revert.committed'],
    ].map((name) => `session.next.${name}`),
    'It is a request of that newer API.': [
      ...['permission.v2.asked', 'permission.v2.replied'],
      ...['question.v2.asked', 'question.v2.replied', 'question.v2.rejected'],
    ],
    "It follows what a person does in OpenCode's own interface, which no tool can do.": [
      ...['pty.created', 'pty.updated', 'pty.exited', 'pty.deleted', 'mcp.browser.open.failed'],
      ...['workspace.ready', 'workspace.failed', 'workspace.status', 'worktree.ready', 'worktree.failed'],
    ],
    "It drives OpenCode's own interface. An MCP server that wants a login is shown from its status.": [
      ...['tui.prompt.append', 'tui.command.execute', 'tui.toast.show', 'tui.session.select'],
    ],
    'It refreshes one of the lists that OpenCode keeps, and is no work of a session.': [
      ...['models-dev.refreshed', 'catalog.updated', 'integration.updated', 'integration.connection.updated'],
      ...['reference.updated', 'plugin.added', 'project.updated', 'project.directories.updated'],
      ...['file.watcher.updated', 'lsp.updated', 'vcs.branch.updated'],
      ...['installation.updated', 'installation.update-available'],
    ],
    'Each directory gets a `server.instance.disposed` with it.': ['global.disposed'],
  },
} satisfies Record<string, Record<string, string[]>>;
