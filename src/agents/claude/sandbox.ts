/** One session's use of Claude Code's sandbox: on Reeve's terms with `--sandbox`, and otherwise as the person has it. */
import { Problem } from '../../model/problem.ts';
import type { Mode, Settings } from '../../model/session.ts';
import { quietVariables } from '../../sandbox/quiet-variables.ts';
import type { AgentHost, Emit, OpenOptions } from '../contract.ts';
import type { Call } from './formats/tools.ts';
import { Placeholders } from './placeholders.ts';
import type { ClaudeProcess } from './process.ts';
import { personalSettings, SANDBOX_OPT_OUTS, type SettingsStack, sharedSettings } from './restrictions.ts';
import { SandboxLock } from './sandbox-lock.ts';
import { allowedHosts, boundaryIn, deniedPaths, ownWritablePaths, withSandbox } from './sandbox-settings.ts';
import { readSandboxState } from './sandbox-state.ts';
import { Fields, listAt, valueAt, withValue } from './settings-files.ts';

export class Sandbox {
  readonly lock = new SandboxLock();
  readonly placeholders: Placeholders;
  /** Claude Code remembers each for as long as it runs. True if only `--network` may have allowed it. */
  private readonly approvedHosts = new Map<string, boolean>();
  /** Claude Code keeps a variable that it was once given, so from then on git must be able to read its file. */
  private hasRun = false;
  /** What Claude Code's sandbox was last set up by, if that is on Reeve's terms. */
  private terms: { stack: SettingsStack; mode: Mode } | null = null;

  constructor(
    private readonly options: OpenOptions,
    host: Pick<AgentHost, 'files' | 'clock'>,
    private readonly emit: Emit,
  ) {
    this.placeholders = new Placeholders(host, options.session, options.environment);
  }

  /** For the last moment before a command runs. Files may have come or gone while it was asked about. */
  async prepare(item: string, { sandbox }: Call): Promise<void> {
    this.placeholders.prepare();
    if (sandbox === 'inside' && this.terms)
      this.placeholders.hold(item, boundaryIn(this.terms.stack, this.terms.mode));
    if (sandbox) await this.lock.before(item, sandbox);
  }

  /** For when a command's call has returned. */
  async finish(item: string, goesOn = false): Promise<void> {
    if (!goesOn) this.placeholders.release(item);
    await this.lock.after(item);
  }

  noteApproved(host: string, mode: Mode | null): void {
    this.approvedHosts.set(host, Boolean(mode?.network));
  }

  /** `mode` is as it was asked for. */
  overlayIn(overlay: Fields, stack: SettingsStack, mode: Mode): Fields {
    const confined = mode.sandboxed
      ? withSandbox(overlay, stack, mode, this.deniedHosts(stack, mode))
      : overlay;
    const sources = [confined, ...personalSettings(stack), ...sharedSettings(stack)];
    this.hasRun ||= sources.some((fields) => valueAt(fields, 'sandbox.enabled') === true);
    if (!this.hasRun) return confined;

    const envOf = (fields: Fields) => Fields.safeParse(fields.env).data;
    const given = Object.assign({}, stack.environment, ...sources.map(envOf).reverse());
    const quiet = mode.sandboxed && !mode.network ? quietVariables(given) : {};
    if (process.platform !== 'linux') return { ...confined, env: { ...envOf(confined), ...quiet } };
    const env = { ...envOf(confined), ...quiet, ...this.placeholders.gitVariables(given) };
    const key = 'sandbox.filesystem.allowRead';
    return withValue({ ...confined, env }, key, [...listAt(confined, key), this.placeholders.folder]);
  }

  /** Whether commands are confined, now that Claude Code has `overlay`. Throws if they were to be, and are not. */
  async confirm(claude: ClaudeProcess, overlay: Fields, stack: SettingsStack, mode: Mode): Promise<boolean> {
    const { enabled = false, unavailable_reason: reason } = this.hasRun ? await readSandboxState(claude) : {};
    // It heeds `failIfUnavailable` only as it starts, and an administrator's settings outrank Reeve's.
    const forced = SANDBOX_OPT_OUTS.find((key) => valueAt(stack.managed, key) === true);
    if (mode.sandboxed && (!enabled || forced)) {
      const why = reason ?? `your organization's settings ${forced ? `set ${forced}` : 'turn it off'}`;
      throw new Problem(
        'failed',
        `Claude Code cannot confine its commands here (${why}). To do without the sandbox, run \`reeve set SESSION --no-sandbox\`.`,
      );
    }
    this.terms = mode.sandboxed ? { stack, mode } : null;
    await this.lock.reset(claude, mode.sandboxed ? overlay : null, stack);
    const hasPlaceholders = enabled && process.platform === 'linux';
    this.placeholders.expect(
      hasPlaceholders ? [stack.cwd, ...mode.addDirs, ...ownWritablePaths(stack)] : [],
      hasPlaceholders ? deniedPaths(stack, overlay) : [],
    );
    return enabled;
  }

  /** Says where the person's own settings make the sandbox other than they have asked of Reeve. */
  explain(stack: SettingsStack, mode: Mode, { sandbox }: Settings, isEnabled: boolean): void {
    if (isEnabled && sandbox === false)
      this.warn(
        "Claude Code's own settings keep its sandbox on. To do without it, turn off sandbox.enabled there.",
      );
    if (!mode.sandboxed) return;
    const opened = [
      ...(mode.access === 'read-only' ? [] : ownWritablePaths(stack).map((path) => `write ${path}`)),
      ...(mode.network ? [] : personalSettings(stack).flatMap(allowedHosts)).map((host) => `reach ${host}`),
    ];
    if (opened.length > 0)
      this.warn(
        `Your own Claude Code settings also let confined commands ${[...new Set(opened)].join(', ')}.`,
      );
  }

  /** Claude Code would not ask about these again, or at all, so only a denial keeps commands from them. */
  private deniedHosts(stack: SettingsStack, mode: Mode): string[] {
    const own = personalSettings(stack).flatMap(allowedHosts);
    const shared = sharedSettings(stack)
      .flatMap(allowedHosts)
      .filter((host) => !own.includes(host));
    const forbidden = [...this.approvedHosts.keys(), ...own, ...shared].filter((domain) =>
      this.options.isForbidden?.({ kind: 'domain', domain, reason: null, extras: [] }),
    );
    if (mode.network) return forbidden;

    const lapsed = [...this.approvedHosts].flatMap(([host, byNetwork]) => (byNetwork ? host : []));
    if (lapsed.length > 0)
      this.warn(
        `Commands reached ${lapsed.join(', ')} while they had the network, and are now refused that without a request. To be asked again, stop the session and resume it.`,
      );
    if (shared.length > 0)
      this.warn(
        `The repository's Claude Code settings would let commands reach ${shared.join(', ')} unasked, so the sandbox refuses that. To allow it, use --network, or copy the entries into your .claude/settings.local.json.`,
      );
    return [...forbidden, ...lapsed, ...shared];
  }

  private warn(text: string): void {
    if (!this.options.isSideCall) this.emit({ type: 'warning', text });
  }
}
