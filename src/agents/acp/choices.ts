/** Between Reeve's settings and the lists that an agent offers: its models, efforts and modes. */
import type { AgentReport } from '../../model/agent.ts';
import { Problem } from '../../model/problem.ts';
import { type Mode, modeFrom, type Settings } from '../../model/session.ts';
import { ErrorReply, type Peer } from './peer.ts';
import { Offer, type Selects } from './protocol.ts';

/** The protocol's categories, and what a person calls them. */
const NOUNS = { model: 'model', thought_level: 'effort', mode: 'mode' };
type Category = keyof typeof NOUNS;

/** The protocol gives modes no meaning, so plan mode is known by its name. */
const PLAN = 'plan';

interface Choice {
  /** Null for modes that are offered apart from the config options. */
  id: string | null;
  current: string;
  values: string[];
}

export class Choices {
  private selects: Selects;
  private readonly modes: Offer['modes'];
  /** What was in force before Reeve chose anything. */
  private readonly defaults = new Map<Category, string>();
  private settings: Settings = {};

  constructor(
    private readonly peer: Peer,
    private readonly sessionId: string,
    offer: Offer,
  ) {
    this.selects = offer.configOptions ?? [];
    this.modes = offer.modes;
  }

  get isPlanning(): boolean {
    return this.find('mode')?.current === PLAN;
  }

  get mode(): Mode {
    const effort = this.find('thought_level')?.current;
    const model = this.find('model')?.current ?? 'default';
    return modeFrom({ ...this.settings, effort, plan: this.isPlanning }, model);
  }

  /** An agent lists efforts only for the model in use. */
  get models(): AgentReport['models'] {
    const efforts = this.find('thought_level')?.values ?? [];
    const ids = this.find('model')?.values ?? [];
    return ids.map((id) => ({ id, isDefault: id === this.defaults.get('model'), efforts }));
  }

  selectsChanged(selects: Selects): void {
    this.selects = selects;
  }

  modeChanged(mode: string): void {
    if (this.modes) this.modes.currentModeId = mode;
    for (const select of this.selects) if (select.category === 'mode') select.currentValue = mode;
  }

  /** The model goes first, since the efforts depend on it. */
  async apply(settings: Settings): Promise<void> {
    await this.choose('model', settings.model);
    await this.choose('thought_level', settings.effort);
    if (settings.plan === false) await this.leavePlanMode();
    else await this.choose('mode', settings.plan ? PLAN : undefined);
    this.settings = settings;
  }

  async leavePlanMode(): Promise<void> {
    if (!this.isPlanning) return;
    const candidates = [this.defaults.get('mode'), ...(this.find('mode')?.values ?? [])];
    const other = candidates.find((mode) => mode && mode !== PLAN);
    await this.choose('mode', other);
  }

  private async choose(category: Category, wanted: string | undefined): Promise<void> {
    const choice = this.find(category);
    if (choice && !this.defaults.has(category)) this.defaults.set(category, choice.current);
    const value = wanted ?? this.defaults.get(category);
    if (value === undefined || value === choice?.current) return;
    const what = `${NOUNS[category]} "${value}"`;
    if (!choice?.values.includes(value)) {
      if (wanted === undefined) return;
      const offered = category === 'mode' ? '' : choice?.values.slice(0, 20).join(', ');
      const advice = offered ? `Choose one of: ${offered}.` : 'Leave that setting out.';
      throw new Problem('usage', `${this.peer.name} has no ${what}. ${advice}`);
    }
    await this.set(choice, value).catch((error: unknown) => {
      if (!(error instanceof ErrorReply)) throw error;
      throw new Problem(
        'failed',
        `${this.peer.name} refused the ${what} (${error.message}). Choose another.`,
      );
    });
  }

  private async set({ id: configId }: Choice, value: string): Promise<void> {
    const { peer, sessionId } = this;
    if (configId === null) {
      await peer.read(Offer, 'session/set_mode', { sessionId, modeId: value });
      this.modeChanged(value);
    } else {
      const offer = await peer.read(Offer, 'session/set_config_option', { sessionId, configId, value });
      this.selects = offer.configOptions ?? this.selects;
    }
  }

  private find(category: Category): Choice | undefined {
    const select = this.selects.find((candidate) => candidate.category === category);
    if (select) {
      const options = select.options.flatMap((entry) => ('value' in entry ? [entry] : entry.options));
      return { id: select.id, current: select.currentValue, values: options.map(({ value }) => value) };
    }
    if (category !== 'mode' || !this.modes) return undefined;
    const { currentModeId, availableModes } = this.modes;
    return { id: null, current: currentModeId, values: availableModes.map(({ id }) => id) };
  }
}
