/** Those of landings, tasks and children are in backlog.test.ts. */
import { test, vi } from 'vitest';
import * as restart from '../../src/model/restart.ts';
import { Grants } from '../../src/store/grants.ts';
import { Ledger } from '../../src/store/ledger.ts';
import { Environments } from '../../src/supervisor/environment/environments.ts';
import { grantPolicy } from '../../src/supervisor/grants/policy/index.ts';
import * as authors from '../../src/supervisor/rewind/authors.ts';
import * as undoing from '../../src/supervisor/rewind/propose-undo.ts';
import { AgentLink } from '../../src/supervisor/runtime/agent-link.ts';
import type { Runner } from '../../src/supervisor/runtime/runner.ts';
import { Supervisor } from '../../src/supervisor/runtime/supervisor.ts';
import * as activity from '../../src/supervisor/step/activity.ts';
import * as background from '../../src/supervisor/step/background.ts';
import * as trust from '../../src/supervisor/step/trust.ts';
import { casesOf } from '../rig/cases.ts';
import { type Break, expectCaught } from './breaks.ts';
import { PROMISES } from './promises.ts';

// A run that is cut off leaves `spawn` sealed, and with that every later test that starts a program.
vi.setConfig({ testTimeout: 240_000 });

function afterRecovery(more: (runner: Runner) => void): void {
  const { recover } = Supervisor.prototype;
  vi.spyOn(Supervisor.prototype, 'recover').mockImplementation(function () {
    const recovered = recover.call(this);
    for (const runner of this.runners.awake()) more(runner);
    return recovered;
  });
}

const BREAKS: Break[] = [
  {
    name: 'a new supervisor sends again what the last one had sent',
    promise: PROMISES.written,
    how: /the agent (got|has) id/,
    seed: 3,
    plant: () =>
      afterRecovery((runner) => {
        for (const message of runner.record.outbox.filter(({ delivery }) => delivery === 'sent'))
          runner.applyInTurn((step) => step.putMessage({ ...message, delivery: 'queued' }));
      }),
  },
  {
    name: 'it forgets that a request was decided',
    promise: PROMISES.requests,
    how: /decided twice|inbox has/,
    seed: 2,
    plant: () => vi.spyOn(Ledger.prototype, 'latestForKey').mockReturnValue(undefined),
  },
  {
    name: "a grant's uses are not counted",
    promise: PROMISES.ask,
    how: /approved \d requests, and had \d uses/,
    seed: 10,
    plant: () => vi.spyOn(Grants.prototype, 'use').mockReturnValue(),
  },
  {
    name: 'a session that is to ask nobody leaves a request waiting',
    promise: PROMISES.requests,
    how: /waits for nobody/,
    seed: 20,
    plant: () => vi.spyOn(grantPolicy, 'decide').mockReturnValue(),
  },
  {
    name: 'an interrupt that is acknowledged passes for done',
    promise: PROMISES.protocol,
    how: /shows no turn, and one runs/,
    seed: 6,
    plant() {
      const { run } = AgentLink.prototype;
      vi.spyOn(AgentLink.prototype, 'run').mockImplementation(function (effect) {
        run.call(this, effect);
        const ended = { type: 'turn-ended', outcome: { status: 'interrupted' } };
        if (effect.type === 'interrupt') void this.effectsDone().then(() => this.owner.onEvent(ended));
      });
    },
  },
  {
    name: 'a new supervisor forgets that a session is read-only',
    promise: PROMISES.narrows,
    how: /more access than|access that was taken away/,
    seed: 3,
    plant: () =>
      afterRecovery((runner) =>
        runner.applyInTurn((step) => {
          const { access, ...settings } = step.session.settings;
          step.update({ settings });
        }),
      ),
  },
  {
    name: 'a repository is trusted unasked',
    promise: PROMISES.narrows,
    how: /nobody has trusted/,
    seed: 9,
    plant: () => vi.spyOn(trust, 'trustOrAsk').mockReturnValue(true),
  },
  {
    name: 'a session takes the variables of whoever calls',
    promise: PROMISES.environment,
    how: /starts with another's/,
    seed: 1,
    plant: () =>
      vi
        .spyOn(Environments.prototype, 'afterCall')
        .mockImplementation(function (_session, _variables, caller) {
          return this.given(caller.environment);
        }),
  },
  {
    name: 'a command is left out of the transcript',
    promise: PROMISES.seen,
    how: /lacks command/,
    seed: 3,
    plant() {
      const { showItem } = activity;
      vi.spyOn(activity, 'showItem').mockImplementation((step, item) => {
        if (item.kind !== 'command') showItem(step, item);
      });
    },
  },
  {
    name: 'what is left running is not shown',
    promise: PROMISES.seen,
    how: /in the background/,
    seed: 10,
    plant: () => vi.spyOn(background, 'backgroundChanged').mockReturnValue(),
  },
  {
    name: "a rewind takes the agent's files for someone else's",
    promise: PROMISES.undoable,
    how: /the rewind of \w+ has left/,
    seed: 10,
    plant: () => vi.spyOn(authors, 'authorOf').mockReturnValue('other'),
  },
  {
    name: "a rewind takes the person's files for the agent's",
    promise: PROMISES.undoable,
    how: /touches file/,
    seed: 10,
    plant: () => vi.spyOn(authors, 'authorOf').mockReturnValue('session'),
  },
  {
    name: 'an undo leaves the files as they are',
    promise: PROMISES.undoable,
    how: /has not brought/,
    seed: 5,
    plant() {
      const { proposeUndo } = undoing;
      vi.spyOn(undoing, 'proposeUndo').mockImplementation(async (...given) => ({
        ...(await proposeUndo(...given)),
        files: null,
      }));
    },
  },
  {
    name: 'a restart ends the agents that would outlive a crash',
    promise: PROMISES.restart,
    how: /cuts the turn/,
    seed: 15,
    plant: () => vi.spyOn(restart, 'endsWithSupervisor').mockReturnValue(true),
  },
  {
    name: 'a restart hands no variables over',
    promise: PROMISES.restart,
    how: /has lost its variables/,
    seed: 14,
    plant: () => vi.spyOn(Environments.prototype, 'valuesToHandOver').mockReturnValue([]),
  },
];

test.each(casesOf(BREAKS, 'breaks'))('it is caught, with its seed, if $name', (planted) =>
  expectCaught(planted),
);
