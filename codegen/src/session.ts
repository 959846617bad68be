import { FormgateError, unwrap } from "./errors.js";
import {
  AcceptInvitationDocument,
  AssumeTenantDocument,
  CompleteSetupDocument,
  ExitTenantDocument,
  RefreshSessionDocument,
  ResetPasswordDocument,
  SignInDocument,
  SignOutDocument,
  ViewerDocument,
  type SessionFieldsFragment as Session,
  type SignInMutation,
} from "./generated/operations.js";
import type {
  AcceptInvitationInput,
  AssumeTenantInput,
  CompleteSetupInput,
  ResetPasswordInput,
  SignInInput,
} from "./generated/schema.js";
import { createRequester, fetchWith, type Credentials, type Requester } from "./http.js";
import { sleep } from "./retry.js";
import { joinTabs, type News } from "./tabs.js";

// A token is renewed this long before it expires, so that it does not expire on its way.
const EXPIRY_MARGIN_MS = 30_000;
// Long enough for the reply to another tab's refresh to have stored the next cookie.
const RIVAL_TAB_MS = 400;

type Given<Input> = Omit<Input, "useCookie">;

/** `isSignOut` tells a sign-out, in any tab, from a session that has expired or been revoked. */
type Listener = (session: Session | null, cause: { isSignOut: boolean }) => void;

/** Who acts, and in which tenant. Data that was read or typed under one is not for another. */
export function identityOf({ id, tenant }: Session["user"]): string {
  return `${id}/${tenant.id}`;
}

/** Holds the session in memory and keeps its access token fresh. */
export class SessionKeeper {
  readonly #url: string;
  readonly #request: Requester;
  readonly #useCookie: boolean;
  readonly #listeners = new Set<Listener>();
  #tellTabs: ((news: News) => void) | undefined;
  #current: Session | null = null;
  #refreshing: Promise<Session | null> | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(url: string, useCookie: boolean) {
    this.#url = url;
    this.#request = createRequester(url, fetch);
    this.#useCookie = useCookie;
  }

  get current(): Session | null {
    return this.#current;
  }

  /** Reports each start, change and end of the session. Returns a function that stops it. */
  onChange(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  signIn(given: Given<SignInInput>): Promise<Session> {
    const input = { ...given, useCookie: this.#useCookie };
    return this.#begin(async () => (await this.#request(SignInDocument, { input })).signIn);
  }

  completeSetup(given: Given<CompleteSetupInput>): Promise<Session> {
    const input = { ...given, useCookie: this.#useCookie };
    return this.#begin(
      async () => (await this.#request(CompleteSetupDocument, { input })).completeSetup,
    );
  }

  acceptInvitation(given: Given<AcceptInvitationInput>): Promise<Session> {
    const input = { ...given, useCookie: this.#useCookie };
    return this.#begin(
      async () => (await this.#request(AcceptInvitationDocument, { input })).acceptInvitation,
    );
  }

  resetPassword(given: Given<ResetPasswordInput>): Promise<Session> {
    const input = { ...given, useCookie: this.#useCookie };
    return this.#begin(
      async () => (await this.#request(ResetPasswordDocument, { input })).resetPassword,
    );
  }

  assumeTenant(given: Given<AssumeTenantInput>): Promise<Session> {
    const input = { ...given, useCookie: this.#useCookie };
    const request = this.#requesterWithinTurn();
    return this.#begin(async () => (await request(AssumeTenantDocument, { input })).assumeTenant);
  }

  exitTenant(): Promise<Session> {
    const input = { useCookie: this.#useCookie };
    const request = this.#requesterWithinTurn();
    return this.#begin(async () => (await request(ExitTenantDocument, { input })).exitTenant);
  }

  signOut(): Promise<void> {
    return this.#inTurn(async () => {
      const refreshToken = this.#current?.refreshToken;
      await this.#request(SignOutDocument, { input: { refreshToken } });
      this.#keep(null, { isSignOut: true });
      this.#tellTabs?.(null);
    });
  }

  /**
   * Renews the session, or restores it from the cookie or a stored token. Null means that there
   * is none. A refresh token works once, so concurrent callers share one request.
   */
  refresh(refreshToken?: string | null): Promise<Session | null> {
    this.#refreshing ??= this.#inTurn(() => this.#renew(refreshToken)).finally(
      () => (this.#refreshing = undefined),
    );
    return this.#refreshing;
  }

  /** Reads the user again, whose name or permissions may have changed. It spends no token. */
  async reloadUser(): Promise<void> {
    if (!this.#current) return;
    const request = createRequester(this.#url, fetchWith(this.credentials()));
    const { viewer: user } = await request(ViewerDocument, {});
    const session = this.current;
    if (!session || identityOf(session.user) !== identityOf(user)) return;
    if (JSON.stringify(session.user) !== JSON.stringify(user)) this.#keep({ ...session, user });
  }

  /** A token that is good now, or undefined when signed out. */
  accessToken(): Promise<string | undefined> {
    return this.credentials().token();
  }

  /** Tokens of the present user in the present tenant. Once either changes, they throw. */
  credentials(): Credentials {
    return this.#credentials(() => this.refresh());
  }

  #credentials(renew: () => Promise<Session | null>): Credentials {
    const owner = this.#identity;
    const tokenUnless = async (isSpent: (session: Session) => boolean) => {
      const session = this.#current && isSpent(this.#current) ? await renew() : this.#current;
      if (owner && session && identityOf(session.user) !== owner) {
        const message = "The session now belongs to another user or workspace. Nothing was done.";
        throw new FormgateError("SESSION_CHANGED", message);
      }
      return session?.accessToken;
    };
    return {
      token: () =>
        tokenUnless(({ expiresAt }) => Date.parse(expiresAt) - Date.now() < EXPIRY_MARGIN_MS),
      successorOf: (refused) => tokenUnless(({ accessToken }) => accessToken === refused),
    };
  }

  /** `refresh` would wait for the very turn that needs it. */
  #requesterWithinTurn(): Requester {
    return createRequester(this.#url, fetchWith(this.#credentials(() => this.#renew())));
  }

  #begin(send: () => Promise<SignInMutation["signIn"]>): Promise<Session> {
    return this.#inTurn(async () => this.#keep(unwrap(await send(), "session")));
  }

  /**
   * One change of session at a time, across the tabs that share the cookie. Otherwise a slow
   * refresh could put the old session back, or leave a spent token to be used again.
   */
  #inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
    const turn = this.#lastTurn.then(async () =>
      this.#useCookie && "locks" in navigator
        ? await navigator.locks.request("formgate-refresh", change)
        : await change(),
    );
    this.#lastTurn = turn.catch(() => undefined);
    return turn;
  }

  async #renew(refreshToken?: string | null): Promise<Session | null> {
    if (!this.#useCookie)
      return this.#keep(await this.#redeem(refreshToken ?? this.#current?.refreshToken));
    const session = await this.#redeem();
    if (session || "locks" in navigator) return this.#keep(session);
    // Plain http has no locks. There, a tab that lost the race tries again with the winner's cookie.
    await sleep(RIVAL_TAB_MS * (1 + Math.random()));
    return this.#keep(await this.#redeem());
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

  #keep<Kept extends Session | null>(session: Kept, cause = { isSignOut: false }): Kept {
    // A page that never asks for a session, as a public form's, doesn't follow the others.
    if (this.#useCookie) this.#tellTabs ??= joinTabs(this.#url, (news) => this.#hear(news));
    if (session && identityOf(session.user) !== this.#identity)
      this.#tellTabs?.(identityOf(session.user));
    this.#current = session;
    for (const listener of this.#listeners) listener(session, cause);
    return session;
  }

  get #identity(): string | null {
    return this.#current && identityOf(this.#current.user);
  }

  #hear(news: News): void {
    if (news === null) this.#keep(null, { isSignOut: true });
    // Even if the new session can't be had, the old one is no longer this browser's.
    else if (news !== this.#identity) this.refresh().catch(() => this.#keep(null));
  }
}
