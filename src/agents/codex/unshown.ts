/** What the pinned Codex can send or offer that Reeve does not show, and why. A test holds this against Codex's own lists. */

const NEVER_ASKED_FOR = 'It only follows a call that Reeve never makes.';

export const UNSHOWN = {
  notifications: [
    {
      why: 'It repeats what turns, items and replies tell.',
      names: [
        'thread/started',
        'thread/status/changed',
        'thread/closed',
        'thread/compacted',
        'turn/diff/updated',
        'item/fileChange/outputDelta',
        'hook/started',
        'item/mcpToolCall/progress',
      ],
    },
    {
      why: "It is about how Codex's own interfaces file threads.",
      names: [
        'thread/readState/changed',
        'thread/archived',
        'thread/unarchived',
        'thread/deleted',
        'thread/name/updated',
        'thread/section/changed',
        'thread/attachment/updated',
        'thread/project/updated',
        'project/changed',
      ],
    },
    {
      why: 'Reeve reads these anew whenever it needs them.',
      names: ['skills/changed', 'account/updated', 'app/list/updated'],
    },
    {
      why: "Codex's goals are off in Reeve's threads, and the end of one leaves nothing to warn of.",
      names: ['thread/goal/cleared'],
    },
    {
      why: "It is a step on the way to the verdict of Codex's own reviewer, which goes into the ledger.",
      names: ['item/autoApprovalReview/started', 'autoApprovalReview/strictReviewRequired'],
    },
    {
      why: 'It is a step on the way to an answer. If none comes, the turn fails with the cause.',
      names: [
        'model/verification',
        'model/safetyBuffering/updated',
        'turn/moderationMetadata',
        'modelProvider/authRecoveryStarted',
        'modelProvider/authRecoveryCompleted',
      ],
    },
    {
      why: "Nothing fails, and it may be about Reeve's own calls, which the person cannot change.",
      names: ['deprecationNotice'],
    },
    {
      why: 'Reeve does not run on Windows.',
      names: ['windows/worldWritableWarning', 'windowsSandbox/setupCompleted'],
    },
    {
      why: NEVER_ASKED_FOR,
      names: [
        'thread/reverted',
        'thread/prediction/updated',
        'thread/queue/changed',
        'thread/environment/connected',
        'thread/environment/disconnected',
        'thread/sample/textDelta',
        'thread/search/partial',
        'command/exec/outputDelta',
        'process/outputDelta',
        'process/exited',
        'fs/changed',
        'mcpServer/oauthLogin/completed',
        'mcpServer/event/stream/notification',
        'account/login/completed',
        'account/gatewayOAuth/changed',
        'remoteControl/status/changed',
        'externalAgentConfig/import/progress',
        'externalAgentConfig/import/completed',
        'fuzzyFileSearch/sessionUpdated',
        'fuzzyFileSearch/sessionCompleted',
        'thread/realtime/started',
        'thread/realtime/itemAdded',
        'thread/realtime/item/started',
        'thread/realtime/item/transcript/delta',
        'thread/realtime/item/completed',
        'thread/realtime/transcript/delta',
        'thread/realtime/transcript/done',
        'thread/realtime/outputAudio/delta',
        'thread/realtime/sdp',
        'thread/realtime/error',
        'thread/realtime/closed',
      ],
    },
  ],
  /** One that came all the same would be shown raw, and could only be denied. */
  requests: [
    {
      why: NEVER_ASKED_FOR,
      names: ['item/tool/call', 'account/chatgptAuthTokens/refresh', 'attestation/generate'],
    },
    { why: 'It belongs to the older protocol.', names: ['applyPatchApproval', 'execCommandApproval'] },
  ],
  items: [
    { why: 'A sub-agent is shown from its own turns.', names: ['subAgentActivity'] },
    { why: 'The findings come again as the message that follows it.', names: ['exitedReviewMode'] },
    { why: NEVER_ASKED_FOR, names: ['functionCallOutput'] },
  ],
  /** These fail the turn in Codex's own words, with no cause of Reeve's. */
  errors: [
    {
      why: 'Its words are all that is known.',
      names: ['badRequest', 'sandboxError', 'tooManyDenials', 'other'],
    },
    { why: 'The session goes on with the default tier.', names: ['flexUnavailable'] },
    { why: 'It refuses a steer, which is then held for the next turn.', names: ['activeTurnNotSteerable'] },
    {
      why: 'It comes of a budget or a rollback, and Reeve uses neither in Codex.',
      names: ['sessionBudgetExceeded', 'threadRollbackFailed'],
    },
  ],
  tools: [
    {
      why: 'It runs a script that can only call the other tools, and those calls are shown.',
      names: ['exec', 'wait'],
    },
    {
      why: 'It only reads what Codex knows already.',
      names: ['tool_search', 'list_agent_models', 'list_agents', 'curr_time'],
    },
  ],
} as const;

/** Their fields say it all, so they are shown as tool calls with those. So is any type that Codex adds. */
export const PLAIN_ITEMS = ['webSearch', 'imageView', 'sleep', 'dynamicToolCall'];

/** The item, notification or request by which a call of each other tool is shown. */
export const TOOLS_SHOWN_BY = {
  commandExecution: ['exec_command'],
  'item/commandExecution/terminalInteraction': ['write_stdin'],
  fileChange: ['apply_patch'],
  imageView: ['view_image'],
  sleep: ['sleep'],
  agentMessage: ['request_user_input_async', 'send_message_to_user_async'],
  mcpToolCall: ['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource'],
  collabAgentToolCall: ['send_input', 'resume_agent', 'close_agent', 'wait_agent'],
  'turn/started': ['spawn_agent', 'followup_task', 'send_message'],
  'turn/completed': ['interrupt_agent'],
  'turn/plan/updated': ['update_plan'],
  'item/tool/requestUserInput': ['request_user_input'],
  'item/permissions/requestApproval': ['request_permissions'],
};
