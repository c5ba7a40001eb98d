/** Between Reeve's settings and the lists that an agent offers: its models, efforts and modes. */
import type { AgentReport } from '../../model/agent.ts';
import { Problem } from '../../model/problem.ts';
import { type Mode, modeFrom, type Settings } from '../../model/session.ts';
import { explain } from './failures.ts';
import { ErrorReply, type Peer } from './peer.ts';
import { Offer, type Selects } from './protocol.ts';

/** The protocol's categories, and what a person calls them. */
const NOUNS = { model: 'model', thought_level: 'effort', mode: 'mode', collaboration_mode: 'mode' };
type Category = keyof typeof NOUNS;

/** The protocol gives modes no meaning, so plan mode is known by its name. */
const PLAN = 'plan';

/** An id may be an address that ends in the name. */
function isNamed(id: string, name: string): boolean {
  return id === name || id.endsWith(`#${name}`);
}

interface Choice {
  /** Null for modes and models that are offered apart from the config options. */
  id: string | null;
  current: string;
  values: string[];
}

export class Choices {
  private selects: Selects;
  private readonly modes: Offer['modes'];
  private readonly listedModels: Offer['models'];
  /** What was in force before Reeve chose anything. */
  private readonly defaults = new Map<Category, string>();
  private readonly takesAnyModel: boolean = false;
  private settings: Settings = {};

  constructor(
    private readonly peer: Peer,
    private readonly sessionId: string,
    offer: Offer,
    private readonly askingMode: string | undefined,
    /** The model of an agent that takes any, if it lists none. */
    unlistedModel?: string,
  ) {
    this.selects = offer.configOptions ?? [];
    this.modes = offer.modes;
    this.listedModels = offer.models;
    if (!unlistedModel || this.find('model')) return;
    this.listedModels = { currentModelId: unlistedModel, availableModels: [] };
    this.takesAnyModel = true;
  }

  get isPlanning(): boolean {
    return isNamed(this.find(this.planCategory)?.current ?? '', PLAN);
  }

  /** The mode that the agent is in, if that is one in which it may not ask. */
  get strayMode(): string | null {
    const [current, { askingMode }] = [this.find('mode')?.current, this];
    if (askingMode === undefined || current === undefined) return null;
    return isNamed(current, askingMode) || isNamed(current, PLAN) ? null : current;
  }

  /** Some agents plan by an option of its own, beside the mode that says what they ask about. */
  private get planCategory(): Category {
    return this.find('collaboration_mode') ? 'collaboration_mode' : 'mode';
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
    await this.keepAsking();
    if (settings.plan) await this.choose(this.planCategory, PLAN);
    else if (settings.plan === false || this.askingMode) await this.leavePlanMode();
    else await this.choose(this.planCategory, undefined);
    this.settings = settings;
  }

  /** Puts the agent into its asking mode, unless it is there or plans. Rejects unless it says that it is. */
  async keepAsking(): Promise<void> {
    const { askingMode, peer } = this;
    if (askingMode === undefined) return;
    const modes = this.find('mode')?.values ?? [];
    if (!modes.some((id) => isNamed(id, askingMode))) {
      const offered = modes.length > 0 ? `It has ${modes.join(', ')}.` : 'It has no modes.';
      const advice = `Name the one in which it asks as \`mode\` under [agents.${peer.name}] in config.toml.`;
      throw new Problem('failed', `${peer.name} has no mode "${askingMode}". ${offered} ${advice}`);
    }
    if (this.strayMode) await this.choose('mode', askingMode);
    if (!this.strayMode) return;
    const cause = `${peer.name} stays in its mode "${this.strayMode}", in which it may not ask.`;
    throw new Problem('failed', `${cause} Check its own settings, then resume the session.`);
  }

  private async leavePlanMode(): Promise<void> {
    if (!this.isPlanning) return;
    const category = this.planCategory;
    const asking = category === 'mode' ? this.askingMode : undefined;
    const candidates = [asking, this.defaults.get(category), ...(this.find(category)?.values ?? [])];
    await this.choose(
      category,
      candidates.find((mode) => mode && !isNamed(mode, PLAN)),
    );
  }

  private async choose(category: Category, wanted: string | undefined): Promise<void> {
    const choice = this.find(category);
    if (choice && !this.defaults.has(category)) this.defaults.set(category, choice.current);
    const named = wanted && choice?.values.find((id) => isNamed(id, wanted));
    const value = named ?? wanted ?? this.defaults.get(category);
    if (value === undefined || value === choice?.current) return;
    const what = `${NOUNS[category]} "${value}"`;
    if (!choice || !(choice.values.includes(value) || (category === 'model' && this.takesAnyModel))) {
      if (wanted === undefined) return;
      const offered = category === 'mode' ? '' : choice?.values.slice(0, 20).join(', ');
      const advice = offered ? `Choose one of: ${offered}.` : 'Leave that setting out.';
      throw new Problem('usage', `${this.peer.name} has no ${what}. ${advice}`);
    }
    await this.set(category, choice, value).catch((error: unknown) => {
      if (!(error instanceof ErrorReply)) throw error;
      throw new Problem(
        'failed',
        `${this.peer.name} refused the ${what} (${explain(error)}). Choose another.`,
      );
    });
  }

  private async set(category: Category, { id: configId }: Choice, value: string): Promise<void> {
    const { peer, sessionId } = this;
    if (configId === null && category === 'model' && this.listedModels) {
      await peer.read(Offer, 'session/set_model', { sessionId, modelId: value });
      this.listedModels.currentModelId = value;
    } else if (configId === null) {
      await peer.read(Offer, 'session/set_mode', { sessionId, modeId: value });
      this.modeChanged(value);
    } else {
      const offer = await peer.read(Offer, 'session/set_config_option', { sessionId, configId, value });
      const asTold = (select: Selects[number]) =>
        select.id === configId ? { ...select, currentValue: value } : select;
      this.selects = offer.configOptions ?? this.selects.map(asTold);
    }
  }

  private find(category: Category): Choice | undefined {
    const select = this.selects.find((candidate) => (candidate.category ?? candidate.id) === category);
    if (select) {
      const options = select.options.flatMap((entry) => ('value' in entry ? [entry] : entry.options));
      return { id: select.id, current: select.currentValue, values: options.map(({ value }) => value) };
    }
    if (category === 'model' && this.listedModels) {
      const { currentModelId, availableModels } = this.listedModels;
      const values = [
        this.defaults.get('model') ?? currentModelId,
        ...availableModels.map(({ modelId }) => modelId),
      ];
      return { id: null, current: currentModelId, values: [...new Set(values)] };
    }
    if (category !== 'mode' || !this.modes) return undefined;
    const { currentModeId, availableModes } = this.modes;
    return { id: null, current: currentModeId, values: availableModes.map(({ id }) => id) };
  }
}
