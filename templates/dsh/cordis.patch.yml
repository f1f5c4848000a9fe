# Override by id in your own cordis.patch.yml; "retro config" lists the keys.
- insert:
    - id: retro-dsh
      name: retro-dsh
      config: {}
