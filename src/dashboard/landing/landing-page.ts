import { LIMITS } from '../../model/limits.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  backKey,
  type Handler,
  withFocus,
} from '../core/action.ts';
import { soon } from '../core/errand.ts';
import type { Field, Page } from '../core/page.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { isAnyConnected, whenAnyConnected } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { type ConfirmationVerb, confirmationPaging } from '../widgets/motions.ts';
import { mergeFocus } from '../work/merge-view.ts';
import { draftAbout, draftField, withDraft } from '../writing/drafts.ts';
import { TEXT } from '../writing/text.ts';
import { landingBody, landingShown, SWITCH_WORDS } from './landing-body.ts';
import {
  candidatesOf,
  isForSeveral,
  isOn,
  type LandingFocus,
  questionOf,
  READ_AGAIN,
  readPreviews,
  type Switch,
} from './landing-view.ts';
import { type GoOn, ON_ITS_WAY, start } from './start.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    land: ConfirmationVerb | Choice | 'confirm' | 'merge' | 'refresh' | 'close';
    'land-text': 'keep' | 'leave';
  }
}

type Choice =
  'squash' | 'pull-request' | 'hand-back' | 'keep' | 'unverified' | 'message' | 'check' | 'target';

const FIELD_TITLES = {
  message: 'Commit message',
  target: 'Branch to land on',
  check: 'Command that must pass',
};

function whileOpen(run: (scene: Scene, focus: LandingFocus) => ActionResult): Handler {
  return withFocus('landing', (scene, focus) => (focus.isSubmitting ? ON_ITS_WAY : run(scene, focus)));
}

function forOne(run: (scene: Scene, focus: LandingFocus) => ActionResult): Handler {
  return whileOpen((scene, focus) => (isForSeveral(focus) ? 'That is for one session.' : run(scene, focus)));
}

function switchKey(name: Switch, key: string, title: string): Action {
  return {
    id: SWITCH_WORDS[name][0],
    keys: [key],
    title,
    caution: 'last',
    run: whileOpen((scene, focus) => ({
      focus: { ...focus, wishes: { ...focus.wishes, [name]: !isOn(scene, focus, name) } },
    })),
  };
}

const CHOICES: Action[] = [
  switchKey('squash', 's', 'Squash its commits into one, or not'),
  switchKey('pullRequest', 'p', 'Open a pull request in place of moving the target, or not'),
  switchKey('handBack', 'H', 'Hand a conflict or a failed check to the agent, or not'),
  switchKey('keep', 'K', 'Keep the worktree and the session afterwards, or not'),
  {
    id: 'land.unverified',
    keys: ['U'],
    title: 'Let it land although its goal is not verified, or not',
    caution: 'decision',
    run: forOne((scene, focus) =>
      candidatesOf(scene, focus)[0]?.preview?.unverified
        ? { focus: { ...focus, wishes: { ...focus.wishes, unverified: !focus.wishes.unverified } } }
        : 'It needs no say-so.',
    ),
  },
  {
    id: 'land.message',
    keys: ['e'],
    title: 'Edit the commit message',
    hint: 'message',
    caution: 'last',
    run: forOne((scene, focus) => {
      const { preview, wishes } = candidatesOf(scene, focus)[0] ?? {};
      if (!preview) return 'There is no message yet.';
      const editor = createEditor(wishes?.message ?? preview.message);
      return {
        ...withDraft(scene.view, draftAbout('commit', focus.session), editor),
        focus: { ...focus, writing: { what: 'message' } },
      };
    }),
  },
  {
    id: 'land.check',
    keys: ['c'],
    title: 'Type a check for this landing. An empty one takes back the last',
    hint: 'check',
    caution: 'last',
    run: whileOpen((_, focus) => ({
      focus: { ...focus, writing: { what: 'check', editor: createEditor() } },
    })),
  },
  {
    id: 'land.target',
    keys: ['t'],
    title: 'Name the branch to land on',
    hint: 'target',
    caution: 'last',
    run: whileOpen((_, focus) => ({
      focus: { ...focus, writing: { what: 'target', editor: createEditor(focus.wishes.into) } },
    })),
  },
  {
    id: 'land.merge',
    keys: ['m'],
    title: 'Merge at once instead, untested…',
    hint: 'merge untested',
    caution: 'last',
    run: forOne((scene, { session, from, wishes }) => {
      const record = recordOf(scene, session);
      return record ? { focus: mergeFocus(record.session, 'merge', from, wishes.into) } : {};
    }),
  },
  {
    id: 'land.refresh',
    keys: ['r'],
    title: 'Look again',
    run: whileOpen((_, focus) => ({ focus: { ...focus, ...READ_AGAIN } })),
  },
];

function keepText(focus: LandingFocus): ActionResult {
  const { writing, wishes } = focus;
  if (!writing || writing.what === 'message') return { focus: { ...focus, writing: null } };
  const text = editorText(writing.editor).trim();
  if (text.length > LIMITS.criterionLength)
    return `That is over ${LIMITS.criterionLength} characters. Shorten it.`;
  const checks = text ? [...(wishes.checks ?? []), text] : wishes.checks?.slice(0, -1);
  const typed = writing.what === 'target' ? { into: text || undefined } : { checks };
  return { focus: { ...focus, ...READ_AGAIN, wishes: { ...wishes, ...typed }, writing: null } };
}

const LANDING_TEXT: ActionGroup = {
  title: 'Message, check or target of a landing',
  actions: [
    {
      id: 'land-text.keep',
      keys: ['enter'],
      title: 'Back to what would happen, with what is typed',
      hint: 'keep',
      run: withFocus('landing', (_, focus) => keepText(focus)),
    },
    backKey(
      'land-text.leave',
      'Go back, keeping the message',
      withFocus('landing', (_, focus) => ({ focus: { ...focus, writing: null } })),
    ),
  ],
};

function field({ view }: Scene, focus: LandingFocus): Field | null {
  const { writing } = focus;
  if (!writing) return null;
  if (writing.what === 'message') return draftField(view, draftAbout('commit', focus.session));
  const set: Field['set'] = (editor) => ({ focus: { ...focus, writing: { ...writing, editor } } });
  const takesBack = writing.what === 'check' && focus.wishes.checks?.length;
  const placeholder = takesBack ? 'Empty takes back the last that you typed' : '';
  return { editor: writing.editor, multiline: false, set, placeholder };
}

export function landingPage(goOn: GoOn): Page<'landing'> {
  const actions: Action[] = [
    {
      id: 'land.confirm',
      keys: ['y'],
      sameKeysAs: 'approval.approve',
      title: 'Land what is shown',
      hint: 'land',
      caution: 'decision',
      run: whenAnyConnected(withFocus('landing', (scene, focus) => start(scene, focus, goOn))),
    },
    ...CHOICES,
    ...confirmationPaging('land'),
    {
      id: 'land.close',
      keys: ['escape', 'q'],
      title: 'Go back, keeping the message',
      hint: 'back',
      run: withFocus('landing', (_, { from }) => ({ focus: from })),
    },
  ];
  return {
    keymaps: [
      { groups: [{ title: 'Landing', actions }] },
      { when: (_, { writing }) => writing !== null, groups: [TEXT, LANDING_TEXT], takesText: true },
    ],
    errands: {
      read: (scene, focus) =>
        !focus.previews && isAnyConnected(scene) ? soon(questionOf(focus), readPreviews(focus)) : null,
    },
    body: landingBody,
    field,
    fieldTitle: (_, { writing }) => dockTitle(FIELD_TITLES[writing?.what ?? 'message']),
    shown: landingShown,
    wheel: { moves: 'land' },
    keepsLastHint: true,
    isSending: ({ focus }) => focus.type === 'landing' && focus.isSubmitting,
  };
}
