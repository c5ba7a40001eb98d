import { expect, test } from 'vitest';
import { startGranting } from './rig.ts';

async function granting(...grants) {
  const puppet = await startGranting();
  for (const [domain, more] of grants) await puppet.grant({ type: 'domain', domain }, more);
  return async (outcome, ...hosts) => {
    for (const domain of hosts) expect(await puppet.raise({ kind: 'domain', domain }), domain).toBe(outcome);
  };
}

test('a grant for a host covers that host, however it is written, and no look-alike', async () => {
  const expectAll = await granting(['Kit.example.com']);
  await expectAll('approve', 'kit.example.com', 'KIT.Example.COM.');
  await expectAll(
    'asked',
    'example.com',
    'a.kit.example.com',
    'kit.example.com.test',
    '\u212ait.example.com',
  );
});

test('a star covers the hosts below', async () => {
  const expectAll = await granting(['*.example.com']);
  await expectAll('approve', 'a.example.com', 'a.b.example.com.');
  await expectAll('asked', 'example.com', 'badexample.com', '.example.com', 'other.test/.example.com');
});

test.each(['ads.example.com', '*.ads.example.com'])(
  'a denial of %s errs towards matching',
  async (denied) => {
    const expectAll = await granting(['*.example.com'], [denied, { deny: true }]);
    await expectAll(
      'deny',
      'ads.example.com',
      'ADS.example.com.',
      'a.ads.example.com',
      'ads.example.com:8443',
    );
    await expectAll('approve', 'roads.example.com');
  },
);
