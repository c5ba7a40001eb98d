import { expect, test } from 'vitest';
import { openDashboard } from './rig/dashboard.tsx';
import { CAPABILITIES, CWD, HOME, message, numbered, record, said } from './rig/samples.ts';

const images = [`${CWD}/docs/logo.png`, `${HOME}/my shot.png`];
const upload = (path: string) => ({ base64: btoa(path) });

test('an image completed with @ is shown, and goes with the message', async () => {
  const { source, type, screen } = await openDashboard([record('one')], { images });
  source.handlers['file/complete'] = () => ['docs/logo.png'];
  await type('sSee @logo\n');
  expect(screen()).toContain('▣ 1 image: logo.png');
  await type('\n');
  expect(source.paramsOf('message/send')).toMatchObject([{ images: [upload(`${CWD}/docs/logo.png`)] }]);
});

test.each([
  `'${HOME}/my shot.png' `,
  `${HOME}/my\\ shot.png`,
  `file://${HOME}/my%20shot.png`,
  '~/my shot.png',
])('pasting %s attaches it to a first message', async (path) => {
  const { source, type, paste, screen } = await openDashboard([], { images });
  await type('aSee');
  await paste(path);
  expect(screen()).toContain('▣ 1 image: my shot.png');
  await type('\n');
  expect(source.paramsOf('session/create')).toMatchObject([{ images: [upload(`${HOME}/my shot.png`)] }]);
});

test.each(['logo.png', '/bin/cp /tmp/a.png', numbered(20, () => 'see @docs/logo.png')])(
  'a paste that only talks about an image attaches nothing (%#)',
  async (text) => {
    const { source, press, paste } = await openDashboard([record('one')], { images });
    await press('s');
    await paste(text);
    await press('enter');
    expect(source.paramsOf('message/send')).toEqual([{ session: 'one', text, mode: 'steer' }]);
  },
);

test('an image that cannot be read sends nothing, and loses no text', async () => {
  const { source, type, press, wait, screen } = await openDashboard([record('one')]);
  await type('sSee');
  await press('ctrl+o');
  await type('gone.png, please\n');
  await wait();
  expect(screen()).toContain(`There is no file ${CWD}/gone.png.`);
  expect(source.deeds()).toEqual([]);
  expect(source.drafts).toEqual({ one: 'See @gone.png, please' });
});

test('a message does not overtake one whose images are being read', async () => {
  const { source, send, wait } = await openDashboard([record('one')], { images });
  send(...'s@docs/logo.png \nThen this\n');
  await wait();
  expect(source.paramsOf('message/send')).toMatchObject([{ text: '@docs/logo.png ' }]);
  expect(source.drafts).toEqual({ one: 'Then this' });
});

test('an agent that takes no images says so, and gets the path', async () => {
  const blind = record('one', { capabilities: { ...CAPABILITIES, images: false } });
  const { source, type, screen } = await openDashboard([blind], { images });
  await type('s@docs/logo.png');
  expect(screen()).toContain('This agent takes no images');
  await type('\n');
  expect(source.paramsOf('message/send')).toEqual([
    { session: 'one', text: '@docs/logo.png', mode: 'steer' },
  ]);
});

test('attached and generated images are named in the transcript and the outbox', async () => {
  const image = (name: string) => [{ name, path: '/copy', mediaType: 'image/png' }];
  const { screen } = await openDashboard(
    [record('one', {}, [message('one', 'Next', { images: image('b.png') })])],
    {
      items: [
        { ...said('one', 1, 'Look'), kind: 'message', mode: 'follow-up', images: image('a.png') },
        { ...said('one', 2, 'draw'), kind: 'tool', input: '', output: '', paths: ['/tmp/cat.png'] },
      ],
    },
  );
  expect(screen()).toMatch(/1 image: a\.png.*→ \/tmp\/cat\.png.*1 image: b\.png/s);
});
