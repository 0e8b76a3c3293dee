"""Reloads that really replace the model. The daemon keeps one whose id has not changed."""

import itertools
import os

from demo import made_up
from harness.site import Site
from harness.waiting import wait_for


class Reloader:
    """Serves a trained site, and swaps its model with a second one at each `reload`."""

    def __init__(self, site: Site) -> None:
        self._site, self._live = site, site.state / "model"
        first = self._keep()
        site.train([made_up.message()], 0, "--force")
        self._models = itertools.cycle([first, self._keep()])
        self.daemon = site.serve()

    def reload(self) -> None:
        """Returns once the daemon has logged the other model's id."""
        model = next(self._models)
        draft = self._live.with_name("next")
        os.link(self._site.dir / model, draft)
        draft.replace(self._live)
        with open(self.daemon.log_file) as log:
            log.seek(0, os.SEEK_END)
            self.daemon.reload()
            wait_for(lambda: f"reloaded model={model}" in log.read(), "the reload", pause=0.0005)

    def _keep(self) -> str:
        model = str(self._site.status()["model"])
        os.link(self._live, self._site.dir / model)
        return model
