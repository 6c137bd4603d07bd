// Mounts the race player in Streamlit, which calls this again at every rerun of the page.
export default function ({ data, parentElement, setTriggerValue }) {
  const text = new TextDecoder().decode(data);
  const mounted = (parentElement.mounted ??= {
    player: new RacePlayer(parentElement, { onNext: () => mounted.send("next", true) }),
  });
  mounted.send = setTriggerValue;
  if (text !== mounted.text) mounted.player.show(JSON.parse((mounted.text = text)));
  return () => mounted.player.pause();
}
