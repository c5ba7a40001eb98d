/**
 * What Claude Code has and Reeve gives no treatment of its own, with the reason. A test holds this to the lists of
 * the pinned version, so whatever an upgrade adds must be handled or entered here.
 */
type Reasons = Record<string, string[]>;

export const UNSHOWN: Record<'tools' | 'messages' | 'errors', Reasons> = {
  tools: {
    'Shown as a plain call with its input and output, and asked about as Claude Code sees fit': [
      ...['CronList', 'ReadMcpResourceDirTool', 'WaitForMcpServers', 'ReadNotifications', 'EndConversation'],
      ...['SendMessage', 'SendUserMessage', 'SendUserFile', 'SubagentHandback', 'propose_skills'],
    ],
    'The same, and the agents that it starts are shown as a sub-agent': ['Workflow'],
    "The same. What it makes is at claude.ai, out of Reeve's reach": [
      ...['Artifact', 'ClaudeDesign', 'Projects', 'RemoteTrigger', 'PushNotification', 'SendFeedback'],
      'ShareOnboardingGuide',
    ],
    "The same. It opens a dialog that only Anthropic's own interfaces have": [
      'OfferChromeSetup',
      'ShowOnboardingRolePicker',
    ],
  },
  messages: {
    'A ticking counter for something that is shown as running': [
      ...['tool_progress', 'task_progress', 'hook_progress', 'thinking_tokens', 'control_request_progress'],
    ],
    'Another message says the same, and is shown': [
      ...['task_updated', 'model_refusal_no_fallback', 'tool_use_summary'],
      'elicitation_complete',
    ],
    'Reeve asks for the commands each time that it lists them': ['commands_changed'],
    "Claude Code's own memory, which is part of the prompt as its instructions are": ['memory_recall'],
    'Only for a `/goal` that the person typed. Its rounds are one turn, which is shown': ['active_goal'],
    'Sent only with an option that Reeve does not set, or in a cloud session': [
      ...['prompt_suggestion', 'auth_status', 'plugin_install', 'mirror_error', 'files_persisted'],
      'worker_shutting_down',
    ],
    'Sent as it exits by itself, and Reeve ends it instead': ['session_writes_lost'],
  },
  errors: {
    "The turn fails in Claude Code's own words, with the cause that the HTTP status gives, if any": [
      ...['invalid_request', 'server_error', 'unknown', 'api_error', 'model_error', 'image_error'],
      ...['malformed_tool_use_exhausted', 'turn_setup_failed'],
    ],
    "Reeve set that cap for a goal's budget, and the goal says so": ['budget_exhausted'],
    'No failure: the turn ends, and what ended it stands in the transcript': [
      ...['completed', 'stop_hook_prevented', 'hook_stopped', 'conversation_ended', 'tool_deferred'],
    ],
    'Only with an option that Reeve does not set': [
      ...['max_turns', 'structured_output_retry_exhausted', 'background_requested'],
      'tool_deferred_unavailable',
    ],
  },
};
