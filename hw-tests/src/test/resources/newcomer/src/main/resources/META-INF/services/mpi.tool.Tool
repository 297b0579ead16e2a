# In the shaded jar this file takes the place of the library's.
