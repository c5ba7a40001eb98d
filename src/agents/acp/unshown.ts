/** What version 1 of the protocol has and Reeve does not show, each with the reason. A test holds this to the pinned SDK. */
export const UNSHOWN = {
  updates: {
    "It repeats the person's message, which Reeve has.": ['user_message_chunk'],
    'A transcript keeps each plan as it last stood.': ['plan_removed'],
    'It is a title and a time, and a session has its own in Reeve.': ['session_info_update'],
    'A compaction is shown, and on no agent its summary.': ['compaction_summary_chunk'],
    "It passes between sub-agents, and what each does about it is in that one's transcript.": [
      'session_message',
      'session_message_chunk',
    ],
  },
  stopReasons: {},
  clientMethods: {
    'Reeve offers neither files nor terminals, so the agent uses its own, and reports tool calls.': [
      'fs/read_text_file',
      'fs/write_text_file',
      'terminal/create',
      'terminal/output',
      'terminal/wait_for_exit',
      'terminal/kill',
      'terminal/release',
    ],
    'It follows a request to open a link, which the person has answered by then.': ['elicitation/complete'],
    'The SDK turns it into the signal that withdraws a request.': ['$/cancel_request'],
  },
} satisfies Record<string, Record<string, string[]>>;
