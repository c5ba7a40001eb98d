/** The parts of Gemini CLI's settings and policies that say what it may do unasked. */
import { join, resolve } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import { describeError, Problem } from '../../../model/problem.ts';
import { type Environment, expandHome, homeOf } from '../../../system/environment.ts';
import { namesIn, readText } from '../../../system/files.ts';
import { parseJsonc } from '../../../system/json.ts';

const SYSTEM = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

const Names = z.array(z.string()).optional().catch(undefined);
const Settings = z.object({
  policyPaths: Names,
  adminPolicyPaths: Names,
  tools: z.object({ allowed: Names, core: Names }).catch({}),
  mcp: z.object({ allowed: Names, excluded: Names }).catch({}),
  mcpServers: z.record(z.string(), z.object({ trust: z.unknown().optional() }).catch({})).catch({}),
});
type Settings = z.infer<typeof Settings>;

const OneOrMore = z.union([z.string(), z.array(z.string())]);
/** As strict as Gemini, which drops a whole file over one faulty rule. */
const Rule = z.looseObject({
  toolName: OneOrMore,
  decision: z.enum(['allow', 'deny', 'ask_user']),
  priority: z.int().min(0).max(999),
  mcpName: z.string().optional(),
  subagent: z.string().optional(),
  argsPattern: z.string().optional(),
  commandPrefix: OneOrMore.optional(),
  commandRegex: z.string().optional(),
  modes: z.array(z.enum(['default', 'autoEdit', 'yolo', 'plan'])).optional(),
  interactive: z.boolean().optional(),
  allowRedirection: z.boolean().optional(),
  denyMessage: z.string().optional(),
});
export type Rule = z.infer<typeof Rule>;

const Policy = z.object({
  rule: z.array(Rule).default([]),
  safety_checker: z.array(z.unknown()).default([]),
});
export type Policy = z.infer<typeof Policy> & { file: string };

export function refusesTrust(environment: Environment): boolean {
  return environment.GEMINI_CLI_TRUST_WORKSPACE === 'false' || environment.GEMINI_RESTRICTED_MODE === 'true';
}

/** Merged as Gemini does: the last list wins, but paths add up. */
export function readSettings(cwd: string, environment: Environment) {
  const home = join(environment.GEMINI_CLI_HOME || homeOf(environment), '.gemini');
  const read = (file: string | null) => readLayer(file, environment);
  const isOwn = refusesTrust(environment) || join(cwd, '.gemini') === home;
  const repository = read(isOwn ? null : join(cwd, '.gemini', 'settings.json'));
  const layers = [
    read(environment.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(SYSTEM, 'system-defaults.json')),
    read(join(home, 'settings.json')),
    repository,
    read(environment.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM, 'settings.json')),
  ];
  const last = (list: (layer: Settings) => string[] | undefined) => layers.map(list).findLast(Boolean) ?? [];
  const whole = (paths: string[]) => paths.map((path) => resolve(cwd, expandHome(path, environment)));
  const ownPaths = layers.flatMap((layer) => (layer === repository ? [] : (layer.policyPaths ?? [])));
  const servers = Object.fromEntries(layers.flatMap(({ mcpServers }) => Object.entries(mcpServers)));
  const extensions = join(home, 'extensions');
  return {
    allowed: last(({ tools }) => tools.allowed),
    core: last(({ tools }) => tools.core),
    allowedServers: last(({ mcp }) => mcp.allowed),
    excludedServers: layers.flatMap(({ mcp }) => mcp.excluded ?? []),
    trustedServers: Object.keys(servers).filter((name) => servers[name]?.trust),
    repositoryAllows: Boolean(repository.tools.allowed ?? repository.tools.core ?? repository.mcp.allowed),
    policyPaths: {
      own: ownPaths.length > 0 ? whole(ownPaths) : [join(home, 'policies')],
      repository: whole(repository.policyPaths ?? []),
      extensions: namesIn(extensions).map((name) => join(extensions, name, 'policies')),
      admin: [join(SYSTEM, 'policies'), ...whole(layers.flatMap((layer) => layer.adminPolicyPaths ?? []))],
    },
  };
}

function readLayer(file: string | null, environment: Environment): Settings {
  const filledIn = (file === null ? null : readText(file))?.replace(
    /\$(?:(\w+)|\{(\w+)(?::-([^}]*))?\})/g,
    (all, bare: string | undefined, braced: string, fallback: string | undefined) => {
      const value = environment[bare ?? braced];
      return value === undefined ? (fallback ?? all) : JSON.stringify(value).slice(1, -1);
    },
  );
  // Gemini does not start with settings that it cannot parse, and names the fault.
  return Settings.safeParse(parseJsonc(filledIn ?? '{}')).data ?? Settings.parse({});
}

/** Each path is a file, or a folder of them. */
export function readPolicies(paths: string[]): Policy[] {
  const files = paths.flatMap((path) => [path, ...namesIn(path).map((name) => join(path, name))]);
  return files.flatMap((file) => {
    const text = file.endsWith('.toml') ? readText(file) : null;
    try {
      return text === null ? [] : { ...Policy.parse(parseToml(text)), file };
    } catch (error) {
      const cause =
        error instanceof z.ZodError ? z.prettifyError(error).replace(/✖ |\n\s*→/g, '') : describeError(error);
      throw new Problem(
        'failed',
        `${file} is no policy that Gemini can read (${cause.split('\n')[0]}), so its rules would not hold. Correct it, then resume the session.`,
      );
    }
  });
}
