import { Access, modeFrom, type Settings } from '../../src/model/session.ts';

export interface Reach {
  access: number;
  network: boolean;
}

export function reachOf(settings: Settings): Reach {
  const { access, network } = modeFrom(settings, '');
  return { access: Access.options.indexOf(access), network };
}

export const isWithin = (own: Reach, most: Reach) =>
  own.access <= most.access && (!own.network || most.network);
