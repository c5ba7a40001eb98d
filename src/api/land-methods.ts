import { z } from 'zod';
import { LandPreview, LandResult, LandWishes } from '../model/landing.ts';
import { Created, changes, continuesWork, Nothing, OfSession, reads } from './method.ts';

export const LAND_METHODS = {
  'land/preview': reads(OfSession.extend(LandWishes.pick({ into: true, checks: true }).shape), LandPreview),
  /**
   * Joins the target's queue, and returns the landing's id. A session that is at work joins when it is done.
   * `tree` is that of the preview which the person saw.
   */
  'land/start': continuesWork(OfSession.extend({ wishes: LandWishes, tree: z.string().optional() }), Created),
  /** Answers once the session's landing has ended. */
  'land/wait': reads(OfSession, LandResult),
  /** Refused once the target is being moved. Of a landing that has ended, it dismisses the result. */
  'land/cancel': changes(OfSession, Nothing),
};
