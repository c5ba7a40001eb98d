/** What the dashboard does between the first page of a long list and its last. */
import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { asking, command, record } from './rig/samples.ts';

async function openFirstPage(options = {}) {
  const dashboard = await openDashboard([asking('one', command('a'))], {
    ...options,
    prepare(source) {
      source.drafts.late = 'half a thought';
      source.change({ type: 'sessions-listed', records: [], unlisted: 2 });
    },
  });
  async function list(name: string, unlisted: number) {
    dashboard.source.change({ type: 'sessions-listed', records: [record(name, { unread: true })], unlisted });
    await dashboard.wait(5000);
  }
  return { ...dashboard, list };
}

test('it says how many are to come, keeps their drafts, and calls nobody for their old news', async () => {
  const { screen, list, source, terminal } = await openFirstPage({ alerts: { bell: true } });
  expect(screen()).toContain('1 needs you · loading 2 more');
  await list('early', 1);
  await list('late', 0);
  expect(screen()).toContain('1 needs you · 2 idle');
  expect(screen()).not.toContain('loading');
  expect(source.drafts).toEqual({ late: 'half a thought' });
  expect(terminal.events).toEqual([]);
});

test('a pane for one session waits for it, and does not call it removed', async () => {
  const { screen, list } = await openFirstPage({ purpose: { type: 'watch', session: 'late' } });
  await list('early', 1);
  expect(screen()).not.toContain('removed');
  await list('late', 0);
  expect(screen()).toContain('late');
});

test('a filter finds a session as soon as it is listed, and does not deny it before', async () => {
  const { screen, list, press } = await openFirstPage();
  await press('/', 'l', 'a', 't', 'e');
  expect(screen()).toContain('None so far');
  await list('late', 0);
  expect(screen()).toMatch(/▸. late/);
});
