/** Who the shared cookie is now for, as `identityOf` names them. Null after a sign-out. */
export type News = string | null;

/** Connects the tabs that share a server's cookie. Returns a function that tells the others. */
export function joinTabs(url: string, onNews: (news: News) => void): (news: News) => void {
  const channel: BroadcastChannel & { unref?: () => void } = new BroadcastChannel(
    `formgate-session ${url}`,
  );
  channel.onmessage = ({ data }: MessageEvent<News>) => onNews(data);
  // In Node, an open channel would keep the process alive.
  channel.unref?.();
  return (news) => channel.postMessage(news);
}
