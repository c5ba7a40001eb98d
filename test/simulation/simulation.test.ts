import { describe, expect, test, vi } from 'vitest';
import { Grants } from '../../src/store/grants.ts';
import { Ledger } from '../../src/store/ledger.ts';
import { grantPolicy } from '../../src/supervisor/grants/policy/index.ts';
import { AgentLink } from '../../src/supervisor/runtime/agent-link.ts';
import { Supervisor } from '../../src/supervisor/runtime/supervisor.ts';
import { cases } from '../rig/cases.ts';
import { PROMISES } from './promises.ts';
import { simulate, sweepCrashes } from './simulate.ts';

// A run that is cut off leaves `spawn` sealed, and with that every later test that starts a program.
vi.setConfig({ testTimeout: 240_000 });

/** Short runs in which a message and a decision both go out, one for each kind of agent. */
const SWEPT = [6, 13, 20, 72];

async function firstFailure(runs: number, from = 1): Promise<string | undefined> {
  for (let seed = from; seed < from + runs; seed++) {
    const { failure } = await simulate({ seed });
    if (failure) return failure;
  }
  return undefined;
}

test.each([1, 51, 101, 151])(
  'the promises hold through random calls, events, full disks, crashes and shutdowns, from seed %i',
  async (seed) => {
    expect(await firstFailure(cases(50), seed)).toBeUndefined();
  },
);

test('they hold through a crash at each moment of a run in turn', async () => {
  const crashes = new Set<string>();
  for (const seed of SWEPT.slice(0, cases(SWEPT.length))) {
    for (const { failure, trace } of await sweepCrashes({ seed, steps: 25 })) {
      expect(failure).toBeUndefined();
      crashes.add(trace.find((line) => line.startsWith('CRASH'))?.replace(/ id\S+/, ''));
    }
  }
  for (const call of ['send', 'answer']) {
    const moments = [`before ${call}`, `with ${call} on its way`, `after ${call} arrived`];
    for (const moment of [...moments, 'before a commit', 'after a commit'])
      expect(crashes).toContain(`CRASH ${moment}`);
  }
});

test('a seed gives the same run again', async () => {
  for (const seed of [4, 5, 6]) expect(await simulate({ seed })).toEqual(await simulate({ seed }));
});

describe('a promise that is broken on purpose is caught, with its seed', () => {
  const expectCaught = async (promise: string, how: RegExp) => {
    const failure = await firstFailure(300);
    expect(failure).toMatch(new RegExp(`^${promise}: .* --seed \\d+$`));
    expect(failure).toMatch(how);
  };

  test('a new supervisor sends again what the last one had sent', () => {
    const { recover } = Supervisor.prototype;
    vi.spyOn(Supervisor.prototype, 'recover').mockImplementation(function () {
      const recovered = recover.call(this);
      for (const { session, outbox } of this.overview().records) {
        for (const message of outbox.filter(({ delivery }) => delivery === 'sent'))
          this.runner(session.id).applyInTurn((step) => step.putMessage({ ...message, delivery: 'queued' }));
      }
      return recovered;
    });
    return expectCaught(PROMISES.written, /the agent (got|has) id/);
  });

  test('it forgets that a request was decided', () => {
    vi.spyOn(Ledger.prototype, 'latestForKey').mockReturnValue(undefined);
    return expectCaught(PROMISES.requests, /decided twice|inbox has/);
  });

  test("a grant's uses are not counted", () => {
    vi.spyOn(Grants.prototype, 'use').mockReturnValue();
    return expectCaught(PROMISES.ask, /approved \d requests, and had \d uses/);
  });

  test('a session that is to ask nobody leaves a request waiting', () => {
    vi.spyOn(grantPolicy, 'decide').mockReturnValue();
    return expectCaught(PROMISES.requests, /waits for nobody/);
  });

  test('an interrupt that is acknowledged passes for done', () => {
    const { run } = AgentLink.prototype;
    vi.spyOn(AgentLink.prototype, 'run').mockImplementation(function (effect) {
      run.call(this, effect);
      const ended = { type: 'turn-ended', outcome: { status: 'interrupted' } };
      if (effect.type === 'interrupt') void this.effectsDone().then(() => this.owner.onEvent(ended));
    });
    return expectCaught(PROMISES.protocol, /shows no turn, and one runs/);
  });
});
