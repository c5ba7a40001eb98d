/**
 * Fields that mean something only on one machine. A schema uses these very objects for them, and by that a
 * client knows what to translate in the data of another machine.
 */
import { z } from 'zod';

/** Of a session, message, request, grant or goal. */
export const Id = z.string();

/** Of a session. */
export const Name = z.string();

/** Milliseconds since 1970, by the supervisor's clock. */
export const Time = z.number();
