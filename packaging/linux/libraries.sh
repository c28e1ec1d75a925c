# What Qt loads from the system. Freezing needs them present, to find them and to copy the rarer ones. Sourced, not run.
need_packages binutils libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libx11-xcb1 \
  libcups2 libxkbcommon-x11-0 libwayland-{client0,cursor0,egl1} \
  libxcb-{cursor0,glx0,icccm4,image0,keysyms1,randr0,render-util0,shape0,shm0,sync1,xfixes0,xkb1}
