c = get_config()

# JupyterLab shows Formgrader in a frame, which the Hub forbids by default.
c.ServerApp.tornado_settings = {"headers": {"Content-Security-Policy": "frame-ancestors 'self'"}}
