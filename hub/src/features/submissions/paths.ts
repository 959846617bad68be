/** Navigation state from a list. It stays out of the address, which is for sharing. */
export interface CameFrom {
  ids: string[];
  list: { pathname: string; search: string };
}

export function listPath(formId: string): string {
  return `/forms/${formId}/responses`;
}

export function responsePath(formId: string, id: string): string {
  return `${listPath(formId)}/${id}`;
}

/** What a response's pages are told by the screen before. */
export interface Arrival {
  cameFrom?: CameFrom;
  /** It was just prefilled for someone, who needs a link to it. */
  isHandedOver?: boolean;
}
