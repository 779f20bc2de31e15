# Your own settings. install.sh copies this file once, and then leaves it alone.
c = get_config()
load_subconfig("workbook_config.py")

# The Hub's names of those who mark at the desk. To remove one, take the name out here, and also
# out of the group on the Hub's Admin page.
c.JupyterHub.load_groups["markers"] = {"users": []}

# Who may open that page. They can also open every user's server.
c.Authenticator.admin_users = set()

# Put your web server, with HTTPS, in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Everyone with an account on this machine may sign in. Any other authenticator will do too.
c.Authenticator.allow_all = True
