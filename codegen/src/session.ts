import { unwrap } from "./errors.js";
import {
  CompleteSetupDocument,
  RefreshSessionDocument,
  SignInDocument,
  SignOutDocument,
  type SessionFieldsFragment as Session,
} from "./generated/operations.js";
import type { CompleteSetupInput, SignInInput } from "./generated/schema.js";
import type { Requester } from "./http.js";
import { sleep } from "./retry.js";

// A token is renewed this long before it expires, so that it does not expire on its way.
const EXPIRY_MARGIN_MS = 30_000;
// Long enough for the reply to another tab's refresh to have stored the next cookie.
const RIVAL_TAB_MS = 400;

/** Holds the session in memory and keeps its access token fresh. */
export class SessionKeeper {
  readonly #request: Requester;
  readonly #useCookie: boolean;
  readonly #listeners = new Set<(session: Session | null) => void>();
  #current: Session | null = null;
  #refreshing: Promise<Session | null> | undefined;

  constructor(request: Requester, useCookie: boolean) {
    this.#request = request;
    this.#useCookie = useCookie;
  }

  get current(): Session | null {
    return this.#current;
  }

  /** Reports each sign-in, refresh and end of the session. Returns a function that stops it. */
  onChange(listener: (session: Session | null) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async signIn(credentials: Omit<SignInInput, "useCookie">): Promise<Session> {
    const input = { ...credentials, useCookie: this.#useCookie };
    const { signIn } = await this.#request(SignInDocument, { input });
    return this.#keep(unwrap(signIn, "session"));
  }

  async completeSetup(account: Omit<CompleteSetupInput, "useCookie">): Promise<Session> {
    const input = { ...account, useCookie: this.#useCookie };
    const { completeSetup } = await this.#request(CompleteSetupDocument, { input });
    return this.#keep(unwrap(completeSetup, "session"));
  }

  async signOut(): Promise<void> {
    // A refresh that is under way would otherwise bring the session back.
    await this.#refreshing;
    await this.#request(SignOutDocument, { input: { refreshToken: this.#current?.refreshToken } });
    this.#keep(null);
  }

  /**
   * Renews the session, or restores it from the cookie or a stored token. Null means that there
   * is none. A refresh token works once, so concurrent callers share one request.
   */
  refresh(refreshToken = this.#current?.refreshToken): Promise<Session | null> {
    this.#refreshing ??= (this.#useCookie ? this.#redeemCookie() : this.#redeem(refreshToken))
      .then((session) => this.#keep(session))
      .finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  /** A token that is good now, or undefined when signed out. */
  async accessToken(): Promise<string | undefined> {
    const session = this.#current;
    const isDue = session && Date.parse(session.expiresAt) - Date.now() < EXPIRY_MARGIN_MS;
    return (isDue ? await this.refresh() : session)?.accessToken;
  }

  /** The successor of a token that the server refused, or undefined if the session is over. */
  async replace(refused: string): Promise<string | undefined> {
    const session = this.#current;
    return (session?.accessToken === refused ? await this.refresh() : session)?.accessToken;
  }

  /** All tabs share the cookie, so they take turns. */
  async #redeemCookie(): Promise<Session | null> {
    if ("locks" in navigator)
      return navigator.locks.request("formgate-refresh", () => this.#redeem());
    // Plain http has no locks. There, a tab that lost the race tries again with the winner's cookie.
    return (
      (await this.#redeem()) ?? sleep(RIVAL_TAB_MS * (1 + Math.random())).then(() => this.#redeem())
    );
  }

  async #redeem(refreshToken?: string | null): Promise<Session | null> {
    const { refreshSession } = await this.#request(
      RefreshSessionDocument,
      { input: { refreshToken } },
      // Leaving the page halfway would spend the cookie and never store its successor.
      { keepalive: true },
    );
    return refreshSession.session;
  }

  #keep<Kept extends Session | null>(session: Kept): Kept {
    this.#current = session;
    for (const listener of this.#listeners) listener(session);
    return session;
  }
}
