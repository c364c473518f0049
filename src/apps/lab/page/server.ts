import { useEffect, useState } from "preact/hooks";
import type { Questions } from "../model/questions.ts";

type Question<Name extends keyof Questions> = Parameters<Questions[Name]>[0];
export type Reply<Name extends keyof Questions> = {
  readonly answer?: ReturnType<Questions[Name]>;
  readonly error?: string;
};

export async function ask<Name extends keyof Questions>(name: Name, question: Question<Name>): Promise<Reply<Name>> {
  try {
    // The address holds the token.
    const response = await fetch(`${name}${location.search}`, { method: "POST", body: JSON.stringify(question) });
    return response.ok ? await response.json() : { error: await response.text() };
  } catch {
    return { error: "`cerrojo lab` is no longer running." };
  }
}

/** Undefined until the server has replied to this very question. It is asked after a pause, and not without a question. */
export function useReply<Name extends keyof Questions>(
  name: Name,
  question: Question<Name> | undefined,
  pauseMs: number,
): Reply<Name> | undefined {
  const key = JSON.stringify(question);
  const [last, setLast] = useState<{ key: string; reply: Reply<Name> } | undefined>(undefined);
  useEffect(() => {
    if (!question) return undefined;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const reply = await ask(name, question);
      if (isWanted) setLast({ key, reply });
    }, pauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return last?.key === key ? last?.reply : undefined;
}
