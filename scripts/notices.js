// The licences of the packages that are bundled into dist/, which ask to go along with their code.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup.js';

const PACKAGE = /(?:^|:)(.*node_modules\/(?:@[^/]+\/)?[^/]+)/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)\b/i;

/**
 * These are under the MIT licence, as Reeve is, and are published without its text.
 * @type {Record<string, string>}
 */
const MIT_WITHOUT_FILE = {
  '@opencode-ai/sdk': 'Copyright (c) 2025 opencode',
  'yoga-layout': 'Copyright (c) Meta Platforms, Inc. and affiliates.',
};

/** @param {import('esbuild').Metafile[]} metafiles */
export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap((output) => Object.keys(output.inputs)),
  );
  const folders = new Set(inputs.flatMap((input) => PACKAGE.exec(input)?.[1] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(join(root, folder))));
  return ["Reeve's bundles hold code of these packages.", ...[...notices].sort()].join(
    `\n\n${'-'.repeat(80)}\n`,
  );
}

/** @param {string} folder */
function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [mitLicenceOf(name)])].join(
    '\n\n',
  );
}

/** @param {string} name */
function mitLicenceOf(name) {
  const copyright = MIT_WITHOUT_FILE[name];
  if (!copyright) throw new Error(`${name} has no licence file. Give its notice in scripts/notices.js.`);
  return readFileSync(join(root, 'LICENSE'), 'utf8')
    .replace(/^Copyright .*/m, copyright)
    .trim();
}
