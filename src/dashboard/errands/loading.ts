/** Asks the supervisor for what the page, the form or the menu in sight needs. */

import { call } from '../change.ts';
import { completeDirectory, typedDirectory } from '../form/form.ts';
import { readArchive } from '../goals/goal-page.ts';
import { isBlank, trialKey, tryDraft } from '../grants/grant-form.ts';
import { openRequests, requestKey } from '../inbox/inbox.ts';
import { canReadLedger, readNewest, readOlder, wantsNewer, wantsOlder } from '../ledger/ledger.ts';
import { agentsOn, findAgents } from '../machines/known-agents.ts';
import { isAnyConnected, isConnected, machineInFocus } from '../machines/machines.ts';
import { proposeHandoff } from '../moves/handoff.ts';
import { listImportable } from '../moves/import-picker.ts';
import { readUsage } from '../pages/usage-page.ts';
import { isSearchingAll, paletteQuery, searchAll } from '../palette/palette.ts';
import { findModels, TOPICS } from '../palette/topics.ts';
import { hasNoSessions, recordOf } from '../scene.ts';
import { loadWordComparison, readDiff } from '../work/diff-view.ts';
import { readLanding } from '../work/landing.ts';
import { findOffers, wordToComplete } from '../writing/completion.ts';
import { after, type Errands, SEARCH_MS, soon } from './errand.ts';

const COMPLETE_MS = 40;
const REFRESH_MS = 1000;

export const LOADING: Errands = {
  findAgents(scene) {
    const { focus } = scene.view;
    const isChoosing = focus.type === 'form' || (focus.type === 'palette' && focus.topic?.name === 'handoff');
    const areWanted = isChoosing || (scene.purpose.type === 'manage' && hasNoSessions(scene));
    const machine = isChoosing ? machineInFocus(scene) : null;
    if (!areWanted || agentsOn(scene.view, machine).status !== 'unknown') return null;
    return isConnected(scene, machine) ? soon(machine, findAgents(machine)) : null;
  },

  findModels(scene) {
    const { focus } = scene.view;
    const topic = focus.type === 'palette' ? focus.topic : null;
    if (topic?.agents.status !== 'unknown' || !TOPICS[topic.name].needsModels) return null;
    const session = recordOf(scene, topic.session)?.session;
    return session && isConnected(scene) ? soon(topic, findModels(topic, session)) : null;
  },

  readDiff(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'diff' && focus.isLoading && isConnected(scene);
    return isDue ? soon(focus.session, readDiff(focus.session)) : null;
  },

  loadWordComparison: ({ view: { focus } }) =>
    focus.type === 'diff' && !focus.compareWords
      ? soon(focus.session, loadWordComparison(focus.session))
      : null,

  readLanding(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'landing' && focus.isLoading && isConnected(scene);
    return isDue ? soon(focus.into, readLanding(focus)) : null;
  },

  listImportable(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'import' && !focus.found && isConnected(scene);
    return isDue ? soon(focus.machine, listImportable(focus.machine)) : null;
  },

  proposeHandoff(scene) {
    const { focus } = scene.view;
    const isDue = focus.type === 'handoff' && focus.status === 'loading' && isConnected(scene);
    return isDue ? soon(focus.session, proposeHandoff(focus)) : null;
  },

  readUsage(scene) {
    const { focus, selected } = scene.view;
    if (focus.type !== 'usage' || !isAnyConnected(scene)) return null;
    return soon(
      JSON.stringify([selected, scene.source.overview?.today, isConnected(scene)]),
      readUsage(scene),
    );
  },

  tryGrant(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'grant-form' || isBlank(focus.form) || !isConnected(scene)) return null;
    const subject = JSON.stringify([trialKey(focus.form), openRequests(scene).map(requestKey)]);
    return after(SEARCH_MS, subject, tryDraft(focus.form));
  },

  readArchive(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'goal' || !isConnected(scene)) return null;
    const { session } = focus;
    return soon(`${session} ${recordOf(scene, session)?.session.goal?.id}`, readArchive(session));
  },

  /** Listing has the supervisor look at the pinned files. What has lapsed then arrives as a change. */
  checkPins: (scene) =>
    scene.view.focus.type === 'grants' && isAnyConnected(scene) ? soon(null, call('grant/list', {})) : null,

  readOlderEntries(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'ledger' || !wantsOlder(focus) || !canReadLedger(scene, focus.query)) return null;
    return soon(focus.entries, readOlder(scene, focus));
  },

  readNewEntries(scene) {
    const { focus } = scene.view;
    if (focus.type !== 'ledger' || !wantsNewer(scene, focus) || !canReadLedger(scene, focus.query))
      return null;
    return after(REFRESH_MS, focus.asOf, readNewest(scene, focus));
  },

  completeDirectory(scene) {
    const { focus, form } = scene.view;
    if (focus.type !== 'form' || form.field !== 'directory' || !isConnected(scene)) return null;
    return after(COMPLETE_MS, typedDirectory(form), completeDirectory(scene));
  },

  completeWord(scene) {
    const word = wordToComplete(scene);
    if (!word || !isConnected(scene)) return null;
    return after(COMPLETE_MS, `${word.place} ${word.query}`, findOffers(word));
  },

  searchAll(scene) {
    if (!isSearchingAll(scene) || !isAnyConnected(scene)) return null;
    const query = paletteQuery(scene);
    return after(SEARCH_MS, query, searchAll(query));
  },
};
