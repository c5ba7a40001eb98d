/** What the form shows of the sandbox. Until the person chooses, the supervisor decides, so Enter need not wait for this. */
import type { AgentReport } from '../../model/agent.ts';
import type { Access } from '../../model/session.ts';
import { SANDBOX_MEANINGS } from '../session/settings.ts';

interface SandboxField {
  isOn: boolean;
  /** False where there is nothing to choose. */
  isFree: boolean;
  /** Beside the value. */
  remark: string;
  /** Below the form, while the field has the focus. */
  meaning: string;
}

export function sandboxField(
  agent: AgentReport | undefined,
  { access, sandbox: chosen }: { access: Access | null; sandbox: boolean | null },
): SandboxField | null {
  const choice = agent?.sandboxChoice;
  // Not yet known, or the supervisor is too old to have one.
  if (!choice) return null;
  const fixed = (isOn: boolean, remark: string, meaning: string) => ({
    isOn,
    isFree: false,
    remark,
    meaning,
  });
  if (access === 'full') return fixed(false, 'with full access', 'Full access has no sandbox.');
  if (choice === 'none')
    return fixed(false, 'not for this agent', 'Reeve cannot confine the commands of this agent.');
  const fault = agent.sandbox?.fault;
  const remark = fault ? 'does not work here' : '';
  if (choice === 'always')
    return fixed(true, remark, fault ?? 'This agent always has one, short of full access.');
  const isOn = chosen ?? (choice === 'unset' ? !fault : choice === 'on');
  return { isOn, isFree: true, remark, meaning: fault ?? SANDBOX_MEANINGS[isOn ? 'on' : 'off'] };
}
