"""Reading a model's reply, in English or Chinese.

Nothing here guesses: a reply that states no answer, or several, has none. Every pattern has
bounded look-around, so the time taken is linear in the length of the reply.
"""
