import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';

const SHOP = {
  'package.json': '{ "name": "shop", "type": "module", "private": true }\n',
  'README.md': '# Shop\n\nA small shop, made up for the Reeve demo.\n',
  'src/token.js': `export function isValid(token, now) {
  return now < token.expiresAt;
}
`,
  'src/price.js': `export function total(items, taxRate) {
  const net = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return net * (1 + taxRate);
}
`,
  'src/shipping.js': `export function shipping(total) {
  return 4.9;
}
`,
  'test/shipping.js': `import { shipping } from '../src/shipping.js';

for (const [total, expected] of [[49, 4.9], [50, 0], [80, 0]]) {
  const passes = shipping(total) === expected;
  console.log(passes ? 'ok:' : 'not ok:', 'an order of', total, 'ships for', shipping(total));
  if (!passes) process.exitCode = 1;
}
`,
  'test/loads.js': `for (const name of ['price', 'shipping', 'token']) {
  await import(\`../src/\${name}.js\`);
  console.log('ok:', name, 'loads');
}
`,
  'test/login.js': `import { isValid } from '../src/token.js';

const survivesRedirect = isValid({ expiresAt: 60_000 }, 61_500);
console.log(survivesRedirect ? 'ok: login survives the redirect' : 'not ok: token expired during the redirect');
process.exitCode = survivesRedirect ? 0 : 1;
`,
};

const WEBSITE = {
  'README.md': "# Website\n\nThe shop's pages, made up for the Reeve demo.\n",
  'index.html': '<h1>The shop</h1>\n<a href="contcat.html">Write to us</a>\n',
  'contact.html': '<h1>Contact</h1>\n<p>We answer within a day.</p>\n',
};

/** Small projects with real faults in them, for the scripted sessions to work on. */
const REPOSITORIES = { shop: SHOP, website: WEBSITE };
export type DemoRepository = keyof typeof REPOSITORIES;

/** Each in a folder of its name. */
export async function createRepositories(root: string, environment: Environment): Promise<void> {
  for (const [name, files] of Object.entries(REPOSITORIES))
    await createRepository(join(root, name), files, environment);
}

async function createRepository(
  directory: string,
  files: Record<string, string>,
  environment: Environment,
): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  const git = execa({ cwd: directory, env: { ...environment, GIT_CONFIG_NOSYSTEM: '1' }, extendEnv: false });
  try {
    await git`git init --quiet --initial-branch main`;
    await git`git config user.name Demo`;
    await git`git config user.email demo@example.invalid`;
    await git`git add .`;
    await git`git commit --quiet --message Start`;
  } catch {
    throw new Problem('failed', 'The demo could not make its repository. Check that git is installed.');
  }
}
