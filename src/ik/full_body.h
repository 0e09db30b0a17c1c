// What the full-body solver is given.
#ifndef SNW_IK_FULL_BODY_H
#define SNW_IK_FULL_BODY_H

enum { SNW_BODY_GOALS = 11 };

#endif
