import { showItem } from './activity.ts';
import { backgroundChanged } from './background.ts';
import { identified, noteCleared, pointReported } from './conversation.ts';
import { asItRuns } from './edited-commands.ts';
import { noteAutoDecision, raiseRequest, withdraw } from './inbox.ts';
import { letGo, lost, released } from './link.ts';
import { noteMcpFailure } from './mcp-notice.ts';
import { modeReported } from './mode-report.ts';
import { markDelivered, markUndelivered } from './outbox.ts';
import { spend } from './spending.ts';
import type { RecordEvent, Step } from './step.ts';
import { compacted, turnEnded, turnStarted } from './turns.ts';

export function applyAgentEvent(step: Step, event: RecordEvent): void {
  switch (event.type) {
    case 'identified':
      identified(step, event.agentSessionId);
      break;
    case 'point':
      pointReported(step, event.mark);
      break;
    case 'cleared':
      noteCleared(step, 'The conversation was cleared.');
      break;
    case 'lost':
      lost(step, event.reason);
      break;
    case 'released':
      released(step);
      break;
    case 'readiness':
      step.update({ notReady: event.notReady });
      break;
    case 'mode':
      modeReported(step, event.mode);
      break;
    case 'turn-started':
      turnStarted(step);
      break;
    case 'turn-ended':
      turnEnded(step, event.outcome);
      if (event.outcome.status === 'failed' && event.outcome.needsRestart) letGo(step);
      break;
    case 'subagents':
      step.update({ workingSubagents: event.working });
      break;
    case 'background':
      backgroundChanged(step, event.tasks);
      break;
    case 'billing':
      step.update({ billing: event.billing });
      if (event.billing.warning) applyAgentEvent(step, { type: 'warning', text: event.billing.warning });
      break;
    case 'item':
      showItem(step, asItRuns(step.session, event.item));
      break;
    case 'delivered':
      markDelivered(step, event.message);
      break;
    case 'undelivered':
      markUndelivered(step, event.message, event.cause);
      break;
    case 'request':
      raiseRequest(step, event.request);
      break;
    case 'request-closed':
      for (const request of step.requests.filter(({ key }) => key === event.key)) withdraw(step, request);
      break;
    case 'auto-decided':
      noteAutoDecision(step, event.request, event.decision);
      break;
    case 'context':
      step.update({ context: event.context });
      break;
    case 'spent':
      spend(step, event.counter, event.total);
      break;
    case 'retrying':
      step.update({ activity: `Retrying: ${event.reason}` });
      step.notice('warning', `Retrying: ${event.reason}`, `retry:${event.id}`);
      break;
    case 'compacting':
      step.update({ activity: 'Compacting' });
      break;
    case 'compacted':
      compacted(step, event.before, event.after);
      break;
    case 'mcp-failed':
      noteMcpFailure(step, event);
      break;
    case 'warning':
      // Named by its text, so that a warning which comes again is shown once.
      step.notice('warning', event.text, `warning:${event.text.slice(0, 200)}`);
      break;
    default:
      event satisfies never;
  }
  step.tell(event);
}
